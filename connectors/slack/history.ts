// Reading a conversation, or one of its threads.
import type { Call, Context, Handlers } from '../../generated/slack/index.js';
import { checkMember, requireChannel } from './shared/access.js';
import { fail, ok } from './shared/answers.js';
import { findMessage, oldestFirst, repliesTo, showMessage } from './shared/messages.js';
import { byCursor } from './shared/paging.js';
import { BOT_USER, type Channel, type Message, me } from './shared/workspace.js';

type Query = Call<'conversations_history'>['query'];

/** A person can read any public channel, and a bot only those that it is in. */
function readable(context: Context, id: string | undefined): Channel {
  const channel = requireChannel(context, id, 'history');
  return me(context) === BOT_USER ? checkMember(context, channel) : channel;
}

function pageOf(context: Context, messages: readonly Message[], query: Query, defaultLimit?: number) {
  const { oldest = 0, inclusive, include_all_metadata = false } = query;
  const latest = query.latest || Infinity;
  const inRange = messages.filter(({ ts }) => {
    const time = Number(ts);
    return inclusive ? oldest <= time && time <= latest : oldest < time && time < latest;
  });
  const { page, has_more, response_metadata } = byCursor(context, inRange, query, ({ ts }) => ts, defaultLimit);
  const shown = page.map((message) => showMessage(context, message, include_all_metadata));
  return { messages: shown, has_more, ...(has_more && { response_metadata }) };
}

export const history: Handlers = {
  conversations_history: (call) => {
    const where = { channel: readable(call, call.query.channel).id };
    const newestFirst = [...call.records.messages.list(where), ...call.records.system_messages.list(where)]
      .filter(({ thread_ts, subtype }) => thread_ts === null || subtype === 'thread_broadcast')
      .sort((a, b) => oldestFirst(b, a));
    const pin_count = call.records.pins.list(where).length;
    return ok({
      ...pageOf(call, newestFirst, call.query),
      pin_count,
      channel_actions_ts: null,
      channel_actions_count: 0,
    });
  },

  conversations_replies: (call) => {
    const channel = readable(call, call.query.channel);
    const message = findMessage(call, channel, call.query.ts);
    if (!message) throw fail(call, 'thread_not_found');
    const { messages, ...paging } = pageOf(call, repliesTo(call, message.ts), call.query, 1000);
    // Every page starts with the message that was asked for.
    return ok({
      messages: [showMessage(call, message, call.query.include_all_metadata ?? false), ...messages],
      ...paging,
    });
  },
};
