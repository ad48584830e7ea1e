import type {
  Context,
  Generation,
  Handlers,
  TransactionalTemplate,
  TransactionalTemplateVersionOutput as Version,
} from '../../generated/sendgrid/index.js';
import { invalid } from './shared/checks.js';

const MOST_VERSIONS = 300;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", nbsp: ' ' };

function createTemplate(context: Context, name: string, generation: Generation): TransactionalTemplate {
  const id = generation === 'dynamic' ? { id: `d-${context.random(32, '0123456789abcdef')}` } : {};
  return context.records.templates.create({ ...id, name, generation });
}

const versionsOf = ({ records }: Context, template_id: string): Version[] =>
  records.template_versions.list({ template_id });

function withVersions(context: Context, template: TransactionalTemplate): TransactionalTemplate {
  return { ...template, versions: versionsOf(context, template.id) };
}

/** A template's first version is active unless it says otherwise. */
export function addVersion(context: Context, template_id: string, fields: Partial<Version>): Version {
  const { template_versions } = context.records;
  const count = versionsOf(context, template_id).length;
  if (count >= MOST_VERSIONS) throw invalid(context, `a template may have ${MOST_VERSIONS} versions`);
  const blank = template_versions.build({ template_id, active: count === 0 ? 1 : 0 });
  const version = template_versions.create({ ...template_versions.merge(blank, fields), id: blank.id, template_id });
  return settle(context, version, fields);
}

/** After a write: keeps one version active, and makes the plain content unless the request brought it. */
function settle(context: Context, version: Version, sent: Partial<Version>): Version {
  const { template_versions } = context.records;
  const { id = '', template_id = '', html_content = '' } = version;
  for (const other of version.active ? versionsOf(context, template_id) : []) {
    if (other.id !== id) template_versions.update(other.id ?? '', { active: 0 });
  }
  const generates = version.generate_plain_content && sent.html_content !== undefined && !sent.plain_content;
  return generates ? template_versions.update(id, { plain_content: plainTextOf(html_content) }) : version;
}

/** The tags of a legacy template, such as `<%body%>`, stay. */
function plainTextOf(html: string): string {
  return html
    .replace(/<(style|script|title)\b[^<>]*>[^<]*<\/\1>/gi, '')
    .replace(/<(br|\/p|\/div|\/h[1-6]|\/li|\/tr)\b[^<>]*>/gi, '\n')
    .replace(/<[a-z/!][^<>]*>/gi, '')
    .replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (entity, name: string) => ENTITIES[name] ?? entity)
    .trim();
}

export const templates: Handlers = {
  CreateTemplate: (call) => withVersions(call, createTemplate(call, call.body.name, call.body.generation ?? 'legacy')),

  GetTemplate: (call) => withVersions(call, call.next()),

  UpdateTemplate: (call) => withVersions(call, call.next({ body: { name: call.body.name } })),

  ListTemplate: (call) => {
    const { generations = 'legacy', ...query } = call.query;
    const page = call.next({
      query,
      keep: ({ generation }: TransactionalTemplate) => generations.includes(generation),
    });
    const result = page.result?.map((template) => ({
      ...template,
      versions: versionsOf(call, template.id).map(
        ({ html_content: _html, plain_content: _plain, test_data: _data, ...lean }) => lean,
      ),
    }));
    return { result, _metadata: { ...page._metadata, self: call.origin + call.url } };
  },

  DuplicateTemplate: (call) => {
    const original = call.records.templates.require(call.path.template_id);
    const copy = createTemplate(call, call.body.name ?? original.name, original.generation);
    for (const { id: _id, updated_at: _time, ...version } of versionsOf(call, original.id)) {
      call.records.template_versions.create({ ...version, template_id: copy.id });
    }
    return withVersions(call, copy);
  },

  DeleteTemplate: (call) => {
    for (const { id = '' } of versionsOf(call, call.path.template_id)) call.records.template_versions.delete(id);
    return call.next();
  },

  CreateTemplateVersion: (call) =>
    addVersion(call, call.records.templates.require(call.path.template_id).id, call.body),

  UpdateTemplateVersion: (call) => {
    const { template_id: _parent, ...body }: Partial<Version> = call.body;
    return settle(call, call.next({ body }), body);
  },

  ActivateTemplateVersion: (call) => {
    const { id = '' } = call.next();
    return settle(call, call.records.template_versions.update(id, { active: 1 }), {});
  },
};
