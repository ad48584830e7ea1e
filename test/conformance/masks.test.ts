import { expect, test } from 'vitest';
import { withMasksFilled } from '../../conformance/replay/masks.js';

test('a mask gives way to text that fits the pattern of its field', () => {
  const key = { type: 'string', pattern: '^ssh-[a-z]{3}$' };
  const schema = { type: 'object', properties: { key, wrong: key, note: { type: 'string' } } };
  const body = JSON.stringify({ key: 'REDACTED', wrong: 'bad', note: 'REDACTED' });
  const sent = withMasksFilled({ body }, schema, {}, { isMasked: (value) => value === 'REDACTED' });
  expect(JSON.parse(sent.body)).toEqual({ key: expect.stringMatching(key.pattern), wrong: 'bad', note: 'REDACTED' });
});
