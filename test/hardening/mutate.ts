// Seeded damage to valid input, which gets further into a parser than random text does.
import fc from 'fast-check';

/** FUZZ=200 runs that many times as many cases, and FUZZ_SEED picks other ones. */
const TIMES = Number(process.env.FUZZ ?? 1);
/** How often a piece is repeated. At 100,000, a parser that takes quadratic time seems to hang. */
const REPEATS = Number(process.env.FUZZ_REPEATS ?? 3000);
const SEED = Number(process.env.FUZZ_SEED ?? 1);

const PIECES = [
  ...'()[]{}<>"\'`\\/:;,.=&|!-+*?%$#@~^ \t\n\0é💥\ud800',
  ...['\r\n', '--', '..', '%00', '%ff', '[]', '{{', '}}', ' AND ', ' OR ', ' NOT ', ' and ', ' not ', '__proto__'],
  ...['constructor', 'null', '0', '-1', '1e999', '9'.repeat(30), '0000-00-00', '9999-12-31', '$now'],
];
const VALUES = [
  ...[null, true, 0, -1, 0.5, 1e308, '', [], {}, [null], [[]], [{}], { a: null }, { $ref: '#' }, { $ref: 7 }],
  ...['__proto__', 'constructor', '(', '{', '*', '$', '$now + 9999y', '/', 'x'.repeat(5000)],
];
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat()), { minLength: 1, maxLength: 3 });
const pick = (list, at) => list[at % list.length];

function editText(text, [how, where, what]) {
  const at = where % (text.length + 1);
  const end = at + 1 + (what % 12);
  const piece = pick(PIECES, what);
  const [before, part, after] = [text.slice(0, at), text.slice(at, end), text.slice(end)];
  const results = [
    () => before + piece + part + after,
    () => before + piece + after,
    () => before + after,
    () => before,
    () => before + part + part + after,
    () => part + before + after,
    () => before + (how % 2 ? piece : part).repeat(REPEATS) + part + after,
  ];
  return pick(results, how)();
}

function placesIn(node) {
  if (typeof node !== 'object' || node === null) return [];
  return Object.keys(node).flatMap((key) => [[node, key], ...placesIn(node[key])]);
}

function editData(data, [how, where, what]) {
  const copy = JSON.parse(JSON.stringify(data));
  const places = placesIn(copy);
  if (places.length === 0) return copy;
  const [node, key] = pick(places, where);
  const [otherNode, otherKey] = pick(places, what);
  const value = node[key];
  if (how % 6 < 2) node[key] = pick(VALUES, what);
  else if (how % 6 === 2) node[key] = structuredClone(otherNode[otherKey]);
  else if (how % 6 === 3 && typeof value === 'string') node[key] = editText(value, [what, where, how]);
  else if (Array.isArray(node)) node.splice(Number(key), 1);
  else {
    delete node[key];
    const name = pick([otherKey, '__proto__', 'constructor', ''], what);
    if (how % 6 === 4) Object.defineProperty(node, name, { value, enumerable: true, configurable: true });
  }
  return copy;
}

/** Damaged copies of texts or of JSON data. */
export function* mutations(samples, count) {
  const cases = fc.sample(fc.noBias(fc.tuple(fc.constantFrom(...samples), edits)), {
    seed: SEED,
    numRuns: count * TIMES,
  });
  for (const [sample, steps] of cases) yield steps.reduce(typeof sample === 'string' ? editText : editData, sample);
}
