// An id has 15 characters in which case matters, or 18, whose last three say which of the others are capitals.
const CHECKS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ012345';

export const ORG_ID = '00D000000000001EAA';
export const USER_ID = '005000000000001AAA';
export const PROFILE_ID = '00e000000000001AAA';

/** The 18-character form of either form, or undefined for text that is no id. */
export function longId(id: unknown): string | undefined {
  if (typeof id !== 'string' || !/^[A-Za-z\d]{15}([A-Za-z0-5]{3})?$/.test(id)) return undefined;
  const marks = [...id.slice(0, 15)];
  if (id.length === 18) {
    const checks = id.slice(15).toUpperCase();
    const isCapital = (at: number): number => (CHECKS.indexOf(checks.charAt(Math.floor(at / 5))) >> (at % 5)) & 1;
    return marks.map((mark, at) => (isCapital(at) ? mark.toUpperCase() : mark.toLowerCase())).join('') + checks;
  }
  const check = (start: number): string =>
    CHECKS.charAt(
      marks.slice(start, start + 5).reduce((bits, mark, at) => bits + (/[A-Z]/.test(mark) ? 2 ** at : 0), 0),
    );
  return id + check(0) + check(5) + check(10);
}
