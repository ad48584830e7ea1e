import type {
  Account,
  Context,
  GetAccountsAccountPersonsQuery,
  Handlers,
  Person,
  PostAccountsAccountPersonsBody,
} from '../../../generated/stripe/index.js';
import { invalid } from '../shared/params.js';
import { internationalPhone } from './countries.js';
import { redeemDetails } from './identity-tokens.js';
import { connectedAccount } from './platform.js';
import { isIndividual } from './requirements.js';
import { review } from './review.js';
import { checkPerson, declareAliases } from './verification.js';

export type PersonDetails = PostAccountsAccountPersonsBody;

const REFUSED_DOCUMENT = 'file_identity_document_failure';
const TEST_DOCUMENTS = ['file_identity_document_success', REFUSED_DOCUMENT];
const MINIMUM_AGE = 13;

export function newPerson(context: Context, account: Account, representative = false): Person {
  const roles = { authorizer: false, director: false, executive: false, legal_guardian: false, owner: false };
  return context.records.persons.build({
    account: account.id,
    additional_tos_acceptances: { account: {} },
    address: { country: account.country },
    dob: {},
    id_number_provided: false,
    relationship: { ...roles, representative },
    ssn_last_4_provided: false,
    verification: { additional_document: {}, document: {}, status: 'unverified' },
  });
}

export function representativeOf(context: Context, account: string): Person | undefined {
  return context.records.persons.list({ account }).find(({ relationship }) => relationship?.representative);
}

function checkDetails(
  context: Context,
  { dob, ssn_last_4, relationship }: PersonDetails,
  param: (name: string) => string,
): void {
  if (dob) {
    const born = new Date(Date.UTC(dob.year, dob.month - 1, dob.day));
    if (dob.year < 1900 || born.getUTCMonth() !== dob.month - 1 || born.getUTCDate() !== dob.day) {
      throw invalid(context, 'Invalid date of birth.', param('dob'));
    }
    if (Date.UTC(dob.year + MINIMUM_AGE, dob.month - 1, dob.day) > context.now * 1000) {
      throw invalid(context, `Must be at least ${MINIMUM_AGE} years of age to use Stripe.`, `${param('dob')}[year]`);
    }
  }
  if (ssn_last_4 && !/^\d{4}$/.test(ssn_last_4)) {
    throw invalid(context, 'Invalid SSN last 4. It must be exactly four digits.', param('ssn_last_4'));
  }
  const percent = relationship?.percent_ownership || 0;
  if (percent < 0 || percent > 100) {
    throw invalid(context, 'Ownership must be from 0 to 100 percent.', `${param('relationship')}[percent_ownership]`);
  }
}

/** Each of Stripe's test documents stands for a file that is uploaded there and then. */
function withFiles(context: Context, document: { front?: string; back?: string } | undefined): object | undefined {
  const upload = (file: string | undefined): string | undefined =>
    file && TEST_DOCUMENTS.includes(file)
      ? context.records.files.create({ purpose: 'identity_document', type: 'png' }).id
      : file;
  return document && { front: upload(document.front), back: upload(document.back) };
}

/** Writes details over a person, stored or new. Id numbers leave only a flag. */
export function savePerson(
  context: Context,
  account: Account,
  person: Person,
  details: PersonDetails,
  under?: string,
): Person {
  const param = (name: string): string => (under ? `${under}[${name}]` : name);
  checkDetails(context, details, param);
  const { id_number, id_number_secondary, ssn_last_4, documents, verification, phone, ...rest } = details;
  context.noteUnused({ documents });
  const { persons } = context.records;
  const merged = persons.merge(person, {
    ...rest,
    id_number_provided: id_number ? true : undefined,
    id_number_secondary_provided: id_number_secondary ? true : undefined,
    phone: phone && internationalPhone(phone),
    ssn_last_4_provided: id_number || ssn_last_4 ? true : undefined,
    verification: verification && {
      additional_document: withFiles(context, verification.additional_document),
      document: withFiles(context, verification.document),
    },
  });
  if (merged.relationship?.representative && (representativeOf(context, account.id)?.id ?? person.id) !== person.id) {
    throw invalid(context, 'An account can have only one representative.', `${param('relationship')}[representative]`);
  }

  const saved = persons.get(person.id) ? persons.update(person.id, merged) : persons.create(merged);
  if (rest.full_name_aliases !== undefined) declareAliases(context, person.id);
  const front = verification?.document?.front;
  checkPerson(context, account, saved, {
    number: id_number,
    document: front ? (front === REFUSED_DOCUMENT ? 'refused' : 'accepted') : undefined,
    changed: [rest.first_name, rest.last_name, rest.dob, rest.address].some(Boolean),
  });
  return saved;
}

function write(context: Context, account: Account, person: Person, { person_token, ...body }: PersonDetails): Person {
  savePerson(context, account, person, { ...body, ...redeemDetails(context, person_token, 'person') });
  review(context, account.id);
  return context.records.persons.require(person.id);
}

function requirePerson(context: Context, path: { account: string; person: string }): [Account, Person] {
  const account = connectedAccount(context, path.account);
  const person = context.records.persons.get(path.person);
  if (person?.account === account.id) return [account, person];
  throw context.refuse('not_found', { noun: 'person', id: path.person, param: 'person' });
}

function hasRoles(person: Person, roles: GetAccountsAccountPersonsQuery['relationship'] = {}): boolean {
  return Object.entries(roles).every(
    ([role, held]) => Boolean(person.relationship?.[role as keyof typeof roles]) === held,
  );
}

const list: Handlers['GetAccountsAccountPersons'] = (call) => {
  connectedAccount(call, call.path.account);
  const { relationship, ...query } = call.query;
  return call.next({ query, keep: (person: Person) => hasRoles(person, relationship) });
};

const create: Handlers['PostAccountsAccountPersons'] = (call) => {
  const account = connectedAccount(call, call.path.account);
  return write(call, account, newPerson(call, account), call.body);
};

const read: Handlers['GetAccountsAccountPersonsPerson'] = (call) => requirePerson(call, call.path)[1];

const update: Handlers['PostAccountsAccountPersonsPerson'] = (call) =>
  write(call, ...requirePerson(call, call.path), call.body);

const remove: Handlers['DeleteAccountsAccountPersonsPerson'] = (call) => {
  const [account, person] = requirePerson(call, call.path);
  if (isIndividual(account) && person.relationship?.representative) {
    throw invalid(call, 'The individual that an account belongs to cannot be deleted.');
  }
  const notice = call.next();
  review(call, account.id);
  return notice;
};

export const persons: Handlers = {
  GetAccountsAccountPersons: list,
  GetAccountsAccountPeople: list,
  PostAccountsAccountPersons: create,
  PostAccountsAccountPeople: create,
  GetAccountsAccountPersonsPerson: read,
  GetAccountsAccountPeoplePerson: read,
  PostAccountsAccountPersonsPerson: update,
  PostAccountsAccountPeoplePerson: update,
  DeleteAccountsAccountPersonsPerson: remove,
  DeleteAccountsAccountPeoplePerson: remove,
};
