// A small line breaker: what fits stays on one line, and what does not gets a line for each part.

export const WIDTH = 120;
const STEP = '  ';

/** A piece of code that can be laid out on one line or, if it has `expand`, on several. */
export interface Doc {
  readonly flat: string;
  readonly expand?: (indent: string, column: number) => string;
}

/** A part of a block, with the text that leads to it, such as `name: `. */
export type Entry = readonly [label: string, doc: Doc];

export function atom(flat: string): Doc {
  return { flat };
}

/** Lays out `doc` after `label`, keeping a column free for the punctuation that follows. */
export function labelled(label: string, doc: Doc, indent = ''): string {
  const text = layout(doc, indent, indent.length + label.length);
  return indent + (text.startsWith('\n') ? label.trimEnd() : label) + text;
}

function layout(doc: Doc, indent: string, column: number): string {
  return doc.expand && column + doc.flat.length >= WIDTH ? doc.expand(indent, column) : doc.flat;
}

export function block(entries: readonly Entry[], separator: ',' | ';'): Doc {
  if (entries.length === 0) return atom('{}');
  return {
    flat: `{ ${entries.map(([label, doc]) => label + doc.flat).join(`${separator} `)} }`,
    expand: (indent) => `{\n${lines(entries, separator, indent + STEP)}${indent}}`,
  };
}

/** @param options.packed Simple items share lines. */
export function list(items: readonly Doc[], { packed } = { packed: true }): Doc {
  if (items.length === 0) return atom('[]');
  const body = (indent: string): string => {
    if (packed && !items.some((item) => item.expand)) {
      const words = items.map((item) => `${item.flat},`);
      return `${fill(words, indent)}\n`;
    }
    return items.map((item) => `${labelled('', item, indent)},\n`).join('');
  };
  return {
    flat: `[${items.map((item) => item.flat).join(', ')}]`,
    expand: (indent) => `[\n${body(indent + STEP)}${indent}]`,
  };
}

export function union(members: readonly Doc[]): Doc {
  const [first] = members;
  if (members.length < 2) return first ?? atom('never');
  return {
    flat: members.map((member) => member.flat).join(' | '),
    expand: (indent, column) => hugged(members, indent, column) ?? stacked(members, indent + STEP),
  };
}

/** `{ ... } | null`, where only the braces break. */
function hugged([first, ...rest]: readonly Doc[], indent: string, column: number): string | undefined {
  const tail = rest.map((member) => ` | ${member.flat}`).join('');
  if (!first?.expand || rest.some((member) => member.expand) || tail.length > WIDTH / 3) return undefined;
  return first.expand(indent, column) + tail;
}

function stacked(members: readonly Doc[], indent: string): string {
  if (members.some((member) => member.expand)) {
    return members.map((member) => `\n${indent}| ${layout(member, indent + STEP, indent.length + 2)}`).join('');
  }
  const words = members.map((member) => `| ${member.flat}`);
  return `\n${fill(words, indent)}`;
}

export function wrap(before: string, doc: Doc, after: string): Doc {
  const { expand } = doc;
  const flat = before + doc.flat + after;
  if (!expand) return atom(flat);
  return {
    flat,
    expand: (indent, column) => {
      const text = expand(indent, column + before.length);
      return before + text + (text.startsWith('\n') ? `\n${indent}` : '') + after;
    },
  };
}

function lines(entries: readonly Entry[], separator: string, indent: string): string {
  return entries.map(([label, doc]) => `${labelled(label, doc, indent)}${separator}\n`).join('');
}

function fill(words: readonly string[], indent: string): string {
  const rows: string[] = [];
  for (const word of words) {
    const last = rows.at(-1);
    if (last !== undefined && last.length + word.length + 2 <= WIDTH) rows[rows.length - 1] = `${last} ${word}`;
    else rows.push(indent + word);
  }
  return rows.join('\n');
}
