// The check digits that tell a card or a bank's number from any other.

export const digitsOf = (text: string): string => text.replace(/\D/g, '');

/** 0 for a valid card number (ISO/IEC 7812). */
export function luhnRemainder(digits: string): number {
  const doubled = (digit: number): number => (digit > 4 ? digit * 2 - 9 : digit * 2);
  return [...digits].reverse().reduce((sum, digit, at) => sum + (at % 2 ? doubled(+digit) : +digit), 0) % 10;
}

/** 1 for a valid IBAN (ISO 13616), written without spaces. */
export function ibanRemainder(iban: string): number {
  const digits = [...(iban.slice(4) + iban.slice(0, 4))].map((character) => Number.parseInt(character, 36)).join('');
  return Number(BigInt(digits) % 97n);
}

/** 0 for a valid routing number of a bank in the United States. */
export function routingRemainder(digits: string): number {
  return [...digits].reduce((sum, digit, at) => sum + Number(digit) * ([3, 7, 1][at % 3] as number), 0) % 10;
}
