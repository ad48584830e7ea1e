import type { ConnectorProperties } from 'twinsmith/runtime';
import type { Api } from '../../generated/zendesk/index.js';

const rule = {
  title: 'Raise new tickets',
  all: [{ field: 'status', operator: 'is', value: 'new' }],
  actions: [{ field: 'priority', value: 'high' }],
};
const agent = { $from: 'CreateUser', example: 1 } as const;

const properties: ConnectorProperties<Api> = {
  invariants: [
    {
      name: 'an assigned ticket is not new',
      resources: ['tickets'],
      check: ({ tickets }) => tickets.find(({ status, assignee_id }) => status === 'new' && assignee_id)?.id.toString(),
    },
    {
      name: "a ticket's description is its first comment",
      resources: ['tickets', 'ticket_comments'],
      check: ({ tickets, ticket_comments }) =>
        tickets
          .find(
            ({ id, description }) => ticket_comments.find(({ ticket_id }) => ticket_id === id)?.body !== description,
          )
          ?.id.toString(),
    },
  ],

  // Fields that an update leaves as they are, or that the rules work out.
  normalised: {
    users: ['email', 'tags', 'organization_id'],
    user_identities: ['primary', 'type'],
    tickets: ['description', 'status', 'tags', 'submitter_id', 'problem_id', 'due_at'],
    requests: ['subject', 'priority', 'type', 'solved'],
    articles: ['title', 'body', 'draft'],
    group_memberships: ['default'],
    organization_memberships: ['default'],
  },

  examples: {
    CreateTicketOrVoicemailTicket: [{ body: { ticket: { comment: { body: 'Please call back.' } } } }],
    CreateRequest: [{ body: { request: { subject: 'Teapot', comment: { body: 'It leaks.' } } } }],
    UploadFiles: [{ query: { filename: 'receipt.txt' } }],
    CreateTicket: [{ body: { ticket: { subject: 'Broken teapot', comment: { body: 'It leaks.' } } } }],
    TicketImport: [{ body: { ticket: { subject: 'Old teapot', description: 'It leaked.' } } }],
    CreateUser: [{ body: { user: { name: 'Customer' } } }, { body: { user: { name: 'Agent', role: 'agent' } } }],
    CreateUserIdentity: [{ body: { identity: { type: 'twitter', value: 'example' } } }],
    CreateOrganization: [{ body: { organization: { name: 'Tea Ltd' } } }],
    CreateGroup: [{ body: { group: { name: 'Billing' } } }],
    CreateGroupMembership: [
      { body: { group_membership: { user_id: agent, group_id: { $from: 'CreateGroup', fresh: true } } } },
    ],
    CreateOrganizationMembership: [
      {
        body: {
          organization_membership: {
            user_id: { $from: 'CreateUser', fresh: true },
            organization_id: { $from: 'CreateOrganization' },
          },
        },
      },
    ],
    CreateTrigger: [{ body: { trigger: rule } }],
    CreateAutomation: [{ body: { automation: rule } }],
    CreateMacro: [{ body: { macro: rule } }],
    CreateView: [{ body: { view: rule } }],
    CreateUserView: [{ body: { user_view: rule } }],
    CreateTicketField: [{ body: { ticket_field: { type: 'text', title: 'Order' } } }],
    CreateUserField: [{ body: { user_field: { key: 'plan', title: 'Plan' } } }],
    CreateOrganizationField: [{ body: { organization_field: { key: 'plan', title: 'Plan' } } }],
    CreateArticle: [{ body: { article: { title: 'Returns' } } }],
    CreateWebhook: [{ body: { webhook: { name: 'Hook', endpoint: 'https://hooks.invalid/', status: 'inactive' } } }],
  },
};

export default properties;
