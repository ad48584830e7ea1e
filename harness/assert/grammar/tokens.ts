import { plain } from '../../vocabulary/english.js';

export interface Token {
  /** As it was written, without its quotes. */
  readonly text: string;
  /** In the spelling that words are compared in. Empty for quoted text, which is never a word. */
  readonly word: string;
  /** Where it stands in the sentence. */
  readonly from: number;
  readonly to: number;
}

const PIECE = new RegExp(
  [
    /"(?<double>[^"]*)"|“(?<curly>[^”]*)”|`(?<code>[^`]*)`/,
    /(?<![\p{L}\d])['‘](?<single>.*?)['’](?![\p{L}\d])/u,
    /(?<not>n['’]t)(?![\p{L}\d])|(?<owns>['’]s?)(?![\p{L}\d])/u,
    /[<>!=]=|[<>=;]|,(?!\d{3})/,
    // A word runs to a space or a sign, and keeps the commas of a number such as 1,200.
    /(?:(?!n['’]t(?![\p{L}\d])|['’]s?(?![\p{L}\d])|!=)(?:[^\s<>=;,]|,(?=\d{3})))+/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'giu',
);

export function tokenize(sentence: string): Token[] {
  return [...sentence.replace(/[\s.!]+$/, '').matchAll(PIECE)].map(({ 0: written, index, groups = {} }) => {
    const quoted = groups.double ?? groups.curly ?? groups.code ?? groups.single;
    const word = groups.not ? 'not' : groups.owns ? "'s" : plain(written) || written;
    return { text: quoted ?? written, word: quoted === undefined ? word : '', from: index, to: index + written.length };
  });
}
