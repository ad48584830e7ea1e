// Counts, sums of money, values and comparisons.
import { parseMoney } from '../../vocabulary/money.js';
import type { Count, Test } from '../claim.js';
import { always, either, GRAMMAR_WORDS, optional, type Parser, phrase, shared, token, words } from './parser.js';

const NUMBERS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen twenty`.split(/\s+/);

export const number: Parser<number> = either(
  words(NUMBERS.join('|')).map((word) => NUMBERS.indexOf(word)),
  token(({ word, text }) => (word && /^\d{1,9}$/.test(text) ? Number(text) : undefined)),
);

const AT_LEAST = 'at least|no fewer than|no less than|not fewer than|not less than';
const AT_MOST = 'at most|no more than|not more than|up to';
const exactly = optional('exactly|precisely|only|just');
const [atLeast, atMost, moreThan, fewerThan] = [AT_LEAST, AT_MOST, 'more than|over', 'fewer than|less than|under'].map(
  words,
) as [Parser<string>, Parser<string>, Parser<string>, Parser<string>];
const [orMore, orLess] = [words('or more'), words('or less|or fewer')];
const [between, and, or] = [words('between'), words('and'), words('or')];

function counts(amount: Parser<number>): Parser<Count> {
  return either<Count>(
    atLeast.and(amount).map((min) => ({ min })),
    atMost.and(amount).map((max) => ({ max })),
    moreThan.and(amount).map((below) => ({ min: below + 1 })),
    fewerThan.and(amount).map((above) => ({ max: above - 1 })),
    between.and(amount).chain((min) => and.and(amount).map((max) => ({ min, max }))),
    amount.skip(orMore).map((min) => ({ min })),
    amount.skip(orLess).map((max) => ({ max })),
    exactly.and(amount),
  );
}

export const count: Parser<Count> = shared(either(counts(number), words('one and only one').to(1)));

export const times: Parser<Count> = either(
  counts(either<number>(words('once').to(1), words('twice').to(2))),
  count.skip(words('time|times')),
  words('multiple times|repeatedly').to({ min: 2 }),
);

export const money: Parser<string> = phrase((_, written) => (parseMoney(written) ? written : undefined), 2);
export const quoted: Parser<string> = token(({ word, text }) => (word === '' ? text : undefined));

/** One word that the grammar has no other use for, or a number. */
export const bare: Parser<string> = token(({ word, text }) =>
  word !== '' && !GRAMMAR_WORDS.has(word) ? text : undefined,
);

export const value: Parser<string> = either(money, quoted, bare, number.map(String));

const OPERATORS: readonly (readonly [keyof Test, Parser<string>])[] = [
  ['gt', words('more than|greater than|larger than|higher than|over|above|after|later than|>')],
  ['gte', words(`${AT_LEAST}|greater than or equal to|on or after|>=`)],
  ['lt', words('less than|fewer than|smaller than|lower than|under|below|before|earlier than|<')],
  ['lte', words(`${AT_MOST}|less than or equal to|on or before|<=`)],
];
const equalTo = optional('exactly|equal to|precisely|only|just|=|==');

/** Such as "$75", "more than $50", "between 2 and 5" or "open or pending". */
export function comparison(operand: Parser<string>): Parser<Test> {
  return either<Test>(
    ...OPERATORS.map(([operator, sign]) => sign.and(operand).map((one) => ({ [operator]: one }))),
    between.and(operand).chain((gte) => and.and(operand).map((lte) => ({ gte, lte }))),
    equalTo.and(operand).chain((one) =>
      either<Test>(
        orMore.to({ gte: one }),
        orLess.to({ lte: one }),
        or.and(operand).map((other) => ({ oneOf: [one, other] })),
        always({ eq: one }),
      ),
    ),
  );
}

export const moneyComparison = shared(comparison(money));
