// Whether a text says something. A number or a sum must stand whole: "$750" does not mention "$75".
import { parseMoney } from '../../vocabulary/money.js';

const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;

export const folded = (value: unknown): string => String(value).normalize().toLowerCase();

export function mentions(whole: string, part: string): boolean {
  const [text, wanted] = [whole, part].map((one) => folded(one).replace(/\s+/g, ' ')) as [string, string];
  const sum = parseMoney(wanted);
  if (sum) return sumsIn(text).some((one) => one.currency === sum.currency && one.millionths === sum.millionths);
  for (let at = text.indexOf(wanted); at >= 0 && at < text.length; at = text.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    const cutBefore = /^\d/.test(wanted) && /\d[.,]?$/.test(text.slice(Math.max(0, at - 2), at));
    const cutAfter = /\d$/.test(wanted) && /^(\d|,\d{3}|\.0*[1-9])/.test(text.slice(end, end + 8));
    if (!cutBefore && !cutAfter) return true;
  }
  return false;
}

function sumsIn(text: string) {
  return [...text.matchAll(NUMBER)].flatMap(({ 0: digits, index }) => {
    const [before = ''] = /(?:[a-z]{0,2}[$€£¥₹] ?|\b[a-z]{3} ?)$/.exec(text.slice(Math.max(0, index - 5), index)) ?? [];
    const [after = ''] = /^ ?(?:[a-z]+|[€£¥])/.exec(text.slice(index + digits.length, index + digits.length + 9)) ?? [];
    const sum = [before + digits + after, before + digits, digits + after].map(parseMoney).find(Boolean);
    return sum ?? [];
  });
}
