import { isPlural, wordSet, wordsOf } from './words.js';

export interface Segment {
  /** The text of a literal, or the name of a parameter. */
  readonly text: string;
  readonly param: boolean;
}

const BASE_PATH = /^(api|rest|v\d+([._]\d+)*([a-z]+\d*)*|\d+(\.\d+)*|\d{4}-\d\d(-\d\d)?)$/i;
const EXTENSION = /\.(json|\{\w+\})$/;

/** Words for an answer that is worked out, and is no plain view of stored records. */
const QUESTIONS = wordSet(`search query find lookup filter count preview upcoming autocomplete suggest estimate
  calculate validate check exists stats statistics`);
const BULK = wordSet('many bulk batch multiple');

/** The parts of a route that mean something: no base path, version or file extension, and `{id}:verb` as two. */
export function segmentsOf(route: string): Segment[] {
  return route
    .replace(/[?#].*$/, '')
    .replace(EXTENSION, '')
    .split(/\/|:(?=[A-Za-z]+$)/)
    .filter((text) => text !== '' && !BASE_PATH.test(text))
    .map((text) => {
      const name = /^\{([^{}]+)\}$/.exec(text)?.[1];
      return { text: name ?? text, param: name !== undefined };
    });
}

/** A route without its parameters' names. */
export function shapeOf(segments: readonly Segment[]): string {
  return segments.map(({ text, param }) => (param ? '/{}' : `/${text}`)).join('');
}

export function literalsOf(segments: readonly Segment[]): string[] {
  return segments.filter(({ param }) => !param).map(({ text }) => text);
}

/** A plural, such as `search_profiles`, names records whatever its other words are. */
export function isQuestion(literal: string): boolean {
  const words = wordsOf(literal);
  return words.some((word, index) => QUESTIONS.has(word) && (index === words.length - 1 || !isPlural(literal)));
}

export function isBulk(literal: string): boolean {
  return wordsOf(literal).some((word) => BULK.has(word));
}
