// The words that names and addresses are made of, and how they are spelt.

export const STREETS =
  'Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Way|Place|Pl|Terrace|Square|Sq|Circle|Parkway|Pkwy|' +
  'Highway|Hwy|Close|Crescent|Gardens|Row|Trail|Alley|Plaza|Loop|Mews|Grove';

/** Words that say what kind of street or company it is, or that join a name's parts. They name nobody. */
export const FILLERS = new Set(
  [
    STREETS.toLowerCase(),
    'apt|apartment|suite|ste|unit|flat|floor|po|box|rue|calle|via|rua|str|north|south|east|west|new|old|main|high|city',
    'the|and|of|de|la|le|van|von|der|da|del|mr|mrs|ms|miss|prof|jr|sr|inc|ltd|llc|gmbh|co|company',
    'team|support|there|all|everyone|sir|madam|customer|user|admin|api|bot|agent|info|sales|billing|help|service|me',
    'please|urgent|sorry|thanks|again|is|not|wrong|my|your|from|with|for|but|reply|noreply',
  ].flatMap((line) => line.split('|')),
);

/** Names that are also everyday words. In lower case they are taken for the words. */
export const EVERYDAY = new Set(
  'will may mark bill price card cash chase grant day long young case love hope page post best early march june an do he in it no on or so to'.split(
    ' ',
  ),
);

export const folded = (text: string): string => text.normalize('NFKC').toLowerCase();

/** The same for Müller and MULLER. */
export const bare = (word: string): string =>
  /^\w*$/.test(word)
    ? word.toLowerCase()
    : folded(word)
        .normalize('NFD')
        .replace(/[\u0300-\u036f]/g, '')
        .normalize('NFC');

/** Müller as Mueller. */
export const withoutUmlauts = (word: string): string => bare(folded(word).replace(/[äöü]/g, '$&e').replace(/ß/g, 'ss'));

/** Text of the same length, with the spaces, dashes, digits and signs that a keyboard has. */
export const typed = (text: string): string =>
  text.replace(/[\u00a0\u2000-\u200a\u202f\u3000]|([\u2010-\u2015\u2212])|([０-９＠＋（）－．])/g, (_, dash, wide) =>
    dash ? '-' : (wide?.normalize('NFKC') ?? ' '),
  );
