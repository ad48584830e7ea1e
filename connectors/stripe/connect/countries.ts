const EURO = 'AT BE BG CY DE EE ES FI FR GR HR IE IT LT LU LV MC MT NL PT SI SK SM';
const OTHERS = `AE:aed AG:xcd AL:all AM:amd AO:aoa AR:ars AU:aud AZ:azn BA:bam BD:bdt BH:bhd BJ:xof BN:bnd BO:bob BR:brl
  BS:bsd BT:btn BW:bwp CA:cad CH:chf CI:xof CL:clp CO:cop CR:crc CZ:czk DK:dkk DO:dop DZ:dzd EC:usd EG:egp ET:etb GA:xaf
  GB:gbp GH:ghs GI:gbp GM:gmd GT:gtq GY:gyd HK:hkd HU:huf ID:idr IL:ils IN:inr IS:eur JM:jmd JO:jod JP:jpy KE:kes KH:khr
  KR:krw KW:kwd KZ:kzt LA:lak LC:xcd LI:chf LK:lkr MA:mad MD:mdl MG:mga MK:mkd MN:mnt MO:mop MU:mur MX:mxn MY:myr MZ:mzn
  NA:nad NE:xof NG:ngn NO:nok NZ:nzd OM:omr PA:usd PE:pen PH:php PK:pkr PL:pln PY:pyg QA:qar RO:ron RS:rsd RW:rwf SA:sar
  SE:sek SG:sgd SN:xof SV:usd TH:thb TN:tnd TR:try TT:ttd TW:twd TZ:tzs US:usd UY:uyu UZ:uzs VN:vnd ZA:zar`;

const CURRENCIES = new Map([
  ...EURO.split(' ').map((country) => [country, 'eur'] as const),
  ...OTHERS.split(/\s+/).map((pair) => [pair.slice(0, 2), pair.slice(3)] as const),
]);

/** Undefined for a country in which there can be no account. */
export function currencyOf(country: string): string | undefined {
  return CURRENCIES.get(country);
}

export function payoutDelayOf(country: string): number {
  return ['US', 'AU'].includes(country) ? 2 : 7;
}

/** The parts of an address that an account in this country must give. */
export function addressFields(country: string): string[] {
  if (country === 'JP') return ['line1', 'postal_code'].map((part) => `address_kanji.${part}`);
  const parts =
    country === 'SG'
      ? ['line1', 'postal_code']
      : country === 'AE'
        ? ['line1', 'state']
        : ['city', 'line1', 'postal_code', ...(['US', 'CA', 'AU'].includes(country) ? ['state'] : [])];
  return parts.map((part) => `address.${part}`);
}

/** What a country asks of the person who represents an account, besides a name, a birth date and an address. */
export const IDENTITY_FIELDS: Readonly<Record<string, readonly string[]>> = {
  AE: ['id_number', 'nationality'],
  JP: ['verification.document'],
  PK: ['id_number'],
  SG: ['full_name_aliases', 'id_number', 'nationality'],
  US: ['ssn_last_4'],
};

/** Stripe reads ten digits without a country code as a North American number. */
export function internationalPhone(phone: string): string {
  const digits = phone.replace(/\D/g, '');
  if (phone.startsWith('+')) return `+${digits}`;
  return digits.length === 10 ? `+1${digits}` : phone;
}
