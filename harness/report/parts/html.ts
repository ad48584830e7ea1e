// The parts in this folder turn data into markup and touch no DOM, so Node and the browser both run them.

/** Markup that `html` made. Nothing else reaches a page unescaped. */
class Markup {
  constructor(private readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

export type Html = Markup;
type Child = Html | string | number | false | null | undefined | readonly Child[];

/** Escapes each value, for text or for an attribute in quotes. False, null and undefined leave nothing. */
export function html(strings: TemplateStringsArray, ...values: Child[]): Html {
  return new Markup(strings.reduce((text, next, index) => text + markupOf(values[index - 1]) + next));
}

function markupOf(child: Child): string {
  if (child instanceof Markup) return child.toString();
  if (Array.isArray(child)) return child.map(markupOf).join('');
  if (child === false || child === null || child === undefined) return '';
  // The overrides could make a text read as another.
  return String(child)
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\u202d\u202e]|[^\P{Cc}\t\n\r]/gu, '\ufffd');
}

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

export const badge = (text: string, tone: Tone): Html => html`<span class="badge ${tone}">${text}</span>`;

export const TONES = { passed: 'good', failed: 'bad', inconclusive: 'warn' } as const;

export function card(title: string, note: string | undefined, body: Child): Html {
  return html`<section class="card"><h2>${title}</h2>${note && html`<p class="note">${note}</p>`}${body}</section>`;
}

/** On a narrow screen each row becomes a block, and each cell shows its column's name. */
export function table(columns: readonly string[], rows: readonly (readonly Child[])[]): Html {
  const cells = (row: readonly Child[]) =>
    row.map((cell, index) => html`<td data-label="${columns[index]}"><div>${cell}</div></td>`);
  return html`<table>
    <thead><tr>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>`)}</tbody>
  </table>`;
}
