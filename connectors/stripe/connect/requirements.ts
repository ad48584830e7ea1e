// What an account has yet to provide, worked out from what it has provided.
import type { Account, Person } from '../../../generated/stripe/index.js';
import { addressFields, IDENTITY_FIELDS } from './countries.js';

const NAME = ['first_name', 'last_name'];
const BIRTH = ['dob.day', 'dob.month', 'dob.year'];
const TERMS = ['tos_acceptance.date', 'tos_acceptance.ip'];
export const DOCUMENT = 'verification.document';

/** Where a record shows that a requirement is met, when that is not at the requirement's own path. */
const EVIDENCE: Readonly<Record<string, string>> = {
  'company.tax_id': 'company.tax_id_provided',
  external_account: 'external_accounts.data.0',
  id_number: 'id_number_provided',
  ssn_last_4: 'ssn_last_4_provided',
  [DOCUMENT]: `${DOCUMENT}.front`,
};

function lacking(record: object | undefined, fields: readonly string[]): string[] {
  const step = (value: unknown, key: string): unknown => (value as Record<string, unknown> | undefined)?.[key];
  return fields.filter((field) => !(EVIDENCE[field] ?? field).split('.').reduce(step, record));
}

export const isRecipient = (account: Account): boolean => account.tos_acceptance?.service_agreement === 'recipient';
export const isIndividual = (account: Account): boolean => account.business_type === 'individual';
export const isIdentified = (person: Person): boolean => lacking(person, [...NAME, ...BIRTH]).length === 0;

/** An account that only receives transfers is asked for much less than one that takes payments. */
function takesPayments(account: Account): boolean {
  return Object.keys(account.capabilities ?? {}).some((name) => name.endsWith('_payments'));
}

/** A business of one person has no other owners to declare. */
export function hasOwners({ business_type, company, country }: Account): boolean {
  const alone = ['sole_proprietorship', 'single_member_llc', 'sole_establishment'].includes(company?.structure ?? '');
  return business_type === 'company' && !alone && !['CA', 'SG'].includes(country);
}

function representativeFields(account: Account): string[] {
  const { country } = account;
  const local = IDENTITY_FIELDS[country] ?? [];
  if (!takesPayments(account)) {
    if (!isIndividual(account)) return [];
    return country === 'US' ? NAME : [...NAME, ...BIRTH, ...local];
  }
  const role = hasOwners(account) ? ['relationship.title'] : [];
  return [...NAME, ...BIRTH, ...addressFields(country), 'email', 'phone', ...local, ...role];
}

export function dueOfPerson(account: Account, person: Person): string[] {
  if (account.controller?.stripe_dashboard?.type === 'full') return [];
  if (person.relationship?.representative) return lacking(person, representativeFields(account)).sort();
  return person.relationship?.owner ? lacking(person, ['email', ...NAME]) : [];
}

/** The name under which an account lists a person's requirements. */
export function prefixOf(account: Account, person: Person): string {
  return isIndividual(account) && person.relationship?.representative ? 'individual' : person.id;
}

function companyFields(account: Account): string[] {
  if (!account.business_type || isIndividual(account)) return [];
  const owners = hasOwners(account) ? ['owners_provided'] : [];
  const fields = takesPayments(account) ? [...addressFields(account.country), 'phone', 'tax_id', ...owners] : [];
  return ['name', ...fields].map((field) => `company.${field}`);
}

/** What the business itself lacks. */
export function dueOfBusiness(account: Account): string[] {
  const always = ['external_account', ...TERMS];
  if (account.controller?.stripe_dashboard?.type === 'full') {
    const profile = ['product_description', 'support_phone', 'url'].map((field) => `business_profile.${field}`);
    return lacking(account, [...profile, ...always]);
  }
  const profile = account.business_profile?.product_description ? [] : ['business_profile.url'];
  const industry = takesPayments(account) ? ['business_profile.mcc'] : [];
  return lacking(account, ['business_type', ...profile, ...industry, ...companyFields(account), ...always]);
}

/** What is due of the people whom the account has not named yet. */
export function dueOfAbsent(account: Account, people: readonly Person[]): string[] {
  if (account.controller?.stripe_dashboard?.type === 'full') return [];
  const role = isIndividual(account) ? 'individual' : 'representative';
  const represented = people.some(({ relationship }) => relationship?.representative);
  const owned = account.company?.owners_provided || people.some(({ relationship }) => relationship?.owner);
  const owners = hasOwners(account) && takesPayments(account) && !owned ? ['email', ...NAME] : [];
  return [
    ...(represented ? [] : representativeFields(account)).map((field) => `${role}.${field}`),
    ...owners.map((field) => `owners.${field}`),
  ];
}

/** These hold up payouts, and let payments and transfers go on. */
export function blocksOnlyPayouts(requirement: string): boolean {
  return requirement === 'external_account' || requirement.endsWith(DOCUMENT);
}
