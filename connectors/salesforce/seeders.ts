// What a new org has, and the required fields that seed data may leave out.
import type { Connector, Fields } from 'twinsmith/runtime';
import type { Api, Context } from '../../generated/salesforce/index.js';
import { PROFILE_ID, USER_ID } from './org/ids.js';
import { storedTime } from './org/show.js';
import { FORECASTS } from './org/standard.js';

const MONTH = 30 * 86_400;
const SETTINGS = {
  ProfileId: PROFILE_ID,
  TimeZoneSidKey: 'GMT',
  LocaleSidKey: 'en_US',
  LanguageLocaleKey: 'en_US',
  EmailEncodingKey: 'UTF-8',
};
const STAGES = [
  ['Prospecting', 10, 'Pipeline'],
  ['Qualification', 10, 'Pipeline'],
  ['Needs Analysis', 20, 'Pipeline'],
  ['Value Proposition', 50, 'Pipeline'],
  ['Id. Decision Makers', 60, 'Pipeline'],
  ['Perception Analysis', 70, 'Pipeline'],
  ['Proposal/Price Quote', 75, 'Pipeline'],
  ['Negotiation/Review', 90, 'Pipeline'],
  ['Closed Won', 100, 'Closed'],
  ['Closed Lost', 0, 'Omitted'],
] as const;

const step = (name: string, at: number, IsClosed: boolean): Fields => ({
  MasterLabel: name,
  ApiName: name,
  SortOrder: at + 1,
  IsClosed,
});
const statuses = (names: string[], closed: string): Fields[] =>
  names.map((name, at) => step(name, at, name === closed));

export const initial: Connector<Api>['initial'] = {
  profiles: [{ Id: PROFILE_ID, Name: 'System Administrator' }],
  users: [
    {
      Id: USER_ID,
      Username: 'admin@example.com',
      Email: 'admin@example.com',
      LastName: 'Admin',
      Name: 'Admin',
      Alias: 'admin',
      ...SETTINGS,
    },
  ],
  opportunity_stages: STAGES.map(([name, DefaultProbability, forecast], at) => ({
    ...step(name, at, name.startsWith('Closed')),
    IsWon: name === 'Closed Won',
    DefaultProbability,
    ForecastCategoryName: forecast,
    ForecastCategory: FORECASTS[forecast] ?? forecast,
  })),
  case_statuses: statuses(['New', 'Working', 'Escalated', 'Closed'], 'Closed'),
  task_statuses: statuses(
    ['Not Started', 'In Progress', 'Completed', 'Waiting on someone else', 'Deferred'],
    'Completed',
  ),
};

const withDefaults = (defaults: (fields: Fields, context: Context) => Fields) => ({
  run(context: Context, given: Fields, create: (fields: Fields) => Fields): Fields {
    return create({ ...defaults(given, context), ...given });
  },
});

/** A person's `Name` cannot be written, so it stands for the first and the last name. */
const person = (defaults: (fields: Fields) => Fields) => ({
  run(_: Context, { Name, ...given }: Fields, create: (fields: Fields) => Fields): Fields {
    const words = String(Name ?? '')
      .trim()
      .split(/\s+/);
    const fields = { ...(Name !== undefined && { LastName: words.pop(), FirstName: words.join(' ') }), ...given };
    return create({ ...defaults(fields), ...fields });
  },
});

export const seeders: Connector<Api>['seeders'] = {
  contacts: person(() => ({})),
  leads: person(() => ({ Company: 'Unknown' })),
  users: person(({ Email, LastName = '' }) => ({
    ...SETTINGS,
    Username: Email ?? null,
    Alias: String(LastName).slice(0, 8).toLowerCase(),
  })),
  opportunities: withDefaults((_, { now }) => ({
    StageName: 'Prospecting',
    CloseDate: storedTime((now + MONTH) * 1000).slice(0, 10),
  })),
};
