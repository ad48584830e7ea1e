import type { ConnectorProperties } from 'twinsmith/runtime';
import type { Api } from '../../generated/salesforce/index.js';

const account = { $from: 'createAccount' } as const;
const contact = { $from: 'createContact' } as const;

const properties: ConnectorProperties<Api> = {
  invariants: [
    {
      name: 'no contact or opportunity outlives its account',
      resources: ['accounts', 'contacts', 'opportunities'],
      check: ({ accounts, contacts, opportunities }) =>
        [...contacts, ...opportunities].find(
          ({ AccountId }) => AccountId && !accounts.some(({ Id }) => Id === AccountId),
        )?.Id,
    },
  ],

  examples: {
    createAccount: [{ body: { Name: 'Acme' } }],
    createContact: [{ body: { LastName: 'Silva', AccountId: account } }],
    createLead: [{ body: { LastName: 'Berg', Company: 'Bolt' } }],
    createOpportunity: [
      { body: { Name: 'Renewal', StageName: 'Prospecting', CloseDate: '2026-06-01', AccountId: account } },
    ],
    createOpportunityContactRole: [{ body: { OpportunityId: { $from: 'createOpportunity' }, ContactId: contact } }],
    createCaseComment: [{ body: { ParentId: { $from: 'createCase' } } }],
    createEvent: [{ body: { StartDateTime: '2026-06-01T09:00:00Z', DurationInMinutes: 30 } }],
    createNote: [{ body: { Title: 'Call', ParentId: account } }],
    createCampaign: [{ body: { Name: 'Spring' } }],
    createCampaignMember: [{ body: { CampaignId: { $from: 'createCampaign' }, ContactId: contact } }],
    createContract: [{ body: { AccountId: account } }],
    createProduct: [{ body: { Name: 'Bolt' } }],
    createAsset: [{ body: { Name: 'Press', AccountId: account } }],
  },

  // A time reads back with milliseconds and +0000, and an event's times follow from one another.
  normalised: { events: ['StartDateTime', 'EndDateTime', 'ActivityDateTime', 'ActivityDate', 'DurationInMinutes'] },

  gone: 'ENTITY_IS_DELETED',
};

export default properties;
