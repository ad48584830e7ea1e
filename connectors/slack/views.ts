// Modals and home tabs are stored for a test to read. Nobody clicks on them.
import type { Api, Context, Handlers } from '../../generated/slack/index.js';
import { fail, invalid, newId, ok } from './shared/answers.js';
import { APP_ID, BOT_ID, requireUser, TEAM } from './shared/workspace.js';

type View = Api['records']['views'];

const MOST_BLOCKS = 100;

function checked(context: Context, content: View['content'], type: View['type']) {
  if (content.type !== type) throw invalid(context, `view.type must be ${type}`);
  if (!Array.isArray(content.blocks) || content.blocks.length > MOST_BLOCKS) {
    throw invalid(context, `view.blocks must be a list of at most ${MOST_BLOCKS} blocks`);
  }
  if (type === 'modal' && !content.title) throw invalid(context, 'missing required field: view.title');
  return { type, content, hash: `${context.now}.${context.random(8)}` };
}

function open(context: Context, content: View['content'], type: View['type'], place: Partial<View> = {}) {
  return answer(
    context.records.views.create({ ...checked(context, content, type), ...place, id: newId(context, 'V') }),
  );
}

function replace(context: Context, old: View, { view, hash }: { view: View['content']; hash?: string }) {
  if (hash && hash !== old.hash) throw fail(context, 'hash_conflict');
  return answer(context.records.views.update(old.id, checked(context, view, old.type)));
}

function answer({ id, hash, root, previous, content }: View) {
  const blanks = { private_metadata: '', callback_id: '', external_id: '', state: { values: {} } };
  const owners = { team_id: TEAM.id, app_id: APP_ID, bot_id: BOT_ID };
  return ok({
    view: { ...blanks, ...content, ...owners, id, hash, root_view_id: root ?? id, previous_view_id: previous },
  });
}

export const views: Handlers = {
  views_open: (call) => open(call, call.body.view, 'modal'),

  // No trigger tells whose modal it is, so the view goes on the newest.
  views_push: (call) => {
    const top = call.records.views.list({ type: 'modal' }).at(-1);
    if (!top) throw fail(call, 'not_found');
    return open(call, call.body.view, 'modal', { root: top.root ?? top.id, previous: top.id });
  },

  views_update: (call) => {
    const { view_id, external_id } = call.body;
    const isNamed = ({ id, content }: View) =>
      view_id ? id === view_id : !!external_id && content.external_id === external_id;
    const old = call.records.views.list().find(isNamed);
    if (!old) throw fail(call, 'not_found');
    return replace(call, old, call.body);
  },

  views_publish: (call) => {
    const { id: user } = requireUser(call, call.body.user_id);
    const [old] = call.records.views.list({ type: 'home', user });
    return old ? replace(call, old, call.body) : open(call, call.body.view, 'home', { user });
  },
};
