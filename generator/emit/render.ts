import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../package-root.js';
import { type Doc, labelled } from './doc.js';
import { commentText, markdownText, quote, valueKey } from './literal.js';
import { NOTICE } from './notice.js';

// The package's main file registers `require.extensions` hooks for the whole process; its core does not.
const Handlebars = createRequire(import.meta.url)('handlebars/dist/cjs/handlebars.js') as typeof import('handlebars');

const engine = Handlebars.create();
engine.registerHelper({
  quote,
  key: valueKey,
  comment: commentText,
  markdown: markdownText,
  notice: () => NOTICE,
  statement: (label: string, doc: Doc) => `${labelled(`${label} `, doc)};`,
  field: (name: string, doc: Doc) => `${labelled(`${name}: `, doc, '  ')},`,
});

const compiled = new Map<string, Handlebars.TemplateDelegate>();

/** Fills in `templates/<name>.hbs`. Nothing is escaped unasked: a template passes spec text through a helper. */
export function render(name: string, data: object): string {
  let template = compiled.get(name);
  if (!template) {
    const source = readFileSync(join(PACKAGE_ROOT, 'templates', `${name}.hbs`), 'utf8').replaceAll('\r\n', '\n');
    template = engine.compile(source, { noEscape: true, strict: true });
    compiled.set(name, template);
  }
  return template(data);
}
