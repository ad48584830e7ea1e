import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCassettes } from '../../conformance/replay/index.js';
import { compareShapes } from '../../conformance/replay/shapes.js';
import { settingsOf } from '../../conformance/settings.js';
import { library } from '../support/library.js';
import { scratch } from '../support/scratch.js';

function cassettes(answers, _selfContained = false) {
  const entries = Object.entries(answers).map(([path, body]) => ({
    request: { method: 'GET', url: `https://library.example/api${path}`, headers: [] },
    response: { status: 200, headers: [], content: { text: JSON.stringify(body) } },
  }));
  const file = join(scratch(), 'tape.har');
  writeFileSync(file, JSON.stringify({ log: { version: '1.2', entries, _selfContained } }));
  return readCassettes(file);
}

test("an answer about a record that the twin lacks is compared with one about the twin's own", async () => {
  const book = { id: 77, title: 5, isbn: 'x', lent_at: null, pages: 9, tags: ['a'] };
  const report = await compareShapes(
    library,
    cassettes({ '/books/77': { data: book }, '/books': { data: [{ id: 77 }] }, '/shelves': {} }),
    settingsOf(),
  );
  expect(report).toMatchObject({ exchanges: 3, answered: 2, fields: { same: 3, different: 2, unseen: 2 } });
  expect(report.misses.map(([cause]) => cause)).toEqual([
    'GET /api/books/{id}  data.title is a string, recorded a number',
    'GET /api/books/{id}  data.isbn missing',
    'GET /api/shelves  twin 404',
  ]);
});

test('having nothing to compare is an error', async () => {
  await expect(compareShapes(library, cassettes({ '/books': {} }, true), settingsOf())).rejects.toThrow(
    /no cassette is left/,
  );
});
