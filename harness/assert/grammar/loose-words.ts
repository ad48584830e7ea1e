import type { Evidence } from '../../evidence/evidence.js';
import { predicateOf } from '../../vocabulary/predicates.js';
import { type AnyClaim, testOf } from '../claim.js';
import { folded } from '../judge/values.js';
import type { Token } from './tokens.js';

/**
 * Any word could be the value of a free text field, so "the name is not wrong" would pass without being understood.
 * A plain word is therefore a value only where it must be found for the claim to pass, or where a record has it.
 */
export function looseWord(evidence: Evidence, claim: AnyClaim, tokens: readonly Token[]): string | undefined {
  if (!('records' in claim)) return undefined;
  const kinds = [claim.records].flat().flatMap((id) => evidence.vocabulary.kinds.get(id) ?? []);
  const { count } = claim;
  const denies = claim.not || count === 0 || (typeof count === 'object' && !count.min);
  const tests = [claim.where, claim.now?.where].flatMap((where) => Object.entries(where ?? {}));

  for (const [name, test] of tests) {
    if (!kinds.some((kind) => /text|any|link/.test(kind.field(name)?.type ?? '') && !kind.field(name)?.options))
      continue;
    for (const [operator, operand] of Object.entries(testOf(test ?? {}))) {
      const loose = tokens.find(
        ({ word, text }) => word !== '' && /^\p{L}+$/u.test(text) && [operand].flat().includes(text),
      );
      if (!loose || operator === 'contains') continue;
      // In "the payment method was created", the last word is a verb and not the value of a payment's field.
      const isVerb = [...evidence.vocabulary.kinds.values()].some(
        (kind) => kind.nouns.some((noun) => noun.endsWith(name)) && predicateOf(kind, loose.word),
      );
      const held = kinds.some((kind) =>
        evidence.all(kind).some(({ versions }) => folded(JSON.stringify(versions)).includes(`"${folded(loose.text)}"`)),
      );
      const isName = /^\p{Lu}\p{Ll}/u.test(loose.text);
      if (isVerb || ((denies || operator === 'not') && !held && !isName))
        return `if "${loose.text}" is a value of ${name}, put it in quotes`;
    }
  }
  return undefined;
}
