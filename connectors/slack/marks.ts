// Reactions and pins.
import type { Context, Handlers } from '../../generated/slack/index.js';
import { announceIn } from './events.js';
import { canSee, checkMember, checkOpen, requireChannel } from './shared/access.js';
import { fail, ok } from './shared/answers.js';
import { permalinkOf, requireMessage, showMessage } from './shared/messages.js';
import { byCursor, byNumber } from './shared/paging.js';
import { type Channel, type Message, me, requireUser } from './shared/workspace.js';

interface Target {
  channel: Channel;
  message: Message;
}

const ALIASES = new Map(Object.entries({ thumbsup: '+1', thumbsdown: '-1' }));

function targetOf(context: Context, named: { channel?: string; timestamp?: string }): Target {
  if (!named.channel || !named.timestamp) throw fail(context, 'no_item_specified');
  const channel = requireChannel(context, named.channel);
  return { channel, message: requireMessage(context, channel, named.timestamp) };
}

function changeable(context: Context, named: { channel?: string; timestamp?: string }): Target {
  const target = targetOf(context, named);
  checkMember(context, checkOpen(context, target.channel));
  return target;
}

function itemOf(context: Context, message: Message) {
  const shown = { ...showMessage(context, message), permalink: permalinkOf(message) };
  return { type: 'message' as const, channel: message.channel, message: shown };
}

function markedBy(context: Context, { channel, message }: { channel: string; message: string }): Message {
  return requireMessage(context, context.records.channels.require(channel), message);
}

function emojiOf(context: Context, name: string): string {
  if (!/^[\p{L}\p{N}_+'-]+(::skin-tone-[2-6])?$/u.test(name)) throw fail(context, 'invalid_name');
  return name.replace(/^[^:]+/, (base) => ALIASES.get(base) ?? base);
}

function announceReaction(
  context: Context,
  type: string,
  { channel, message }: Target,
  user: string,
  reaction: string,
) {
  const item = { type: 'message', channel: channel.id, ts: message.ts };
  announceIn(context, channel, type, { user, reaction, item, item_user: message.user });
}

export function react(context: Context, target: Target, user: string, emoji: string) {
  const name = emojiOf(context, emoji);
  const { ts, channel } = target.message;
  const id = `${ts}:${user}:${name}`;
  if (context.records.reactions.get(id)) throw fail(context, 'already_reacted');
  announceReaction(context, 'reaction_added', target, user, name);
  return context.records.reactions.create({ id, name, user, channel, message: ts });
}

export function pin(context: Context, { channel, message }: Target, user: string) {
  const id = `pin:${message.ts}`;
  if (context.records.pins.get(id)) throw fail(context, 'already_pinned');
  announceIn(context, channel, 'pin_added', { user, channel_id: channel.id, item: itemOf(context, message) });
  return context.records.pins.create({ id, user, channel: channel.id, message: message.ts, created: context.now });
}

export const marks: Handlers = {
  reactions_add: (call) => {
    react(call, changeable(call, call.body), me(call), call.body.name);
    return ok();
  },

  reactions_remove: (call) => {
    const target = changeable(call, call.body);
    const name = emojiOf(call, call.body.name);
    const [reaction] = call.records.reactions.list({ message: target.message.ts, user: me(call), name });
    if (!reaction) throw fail(call, 'no_reaction');
    call.records.reactions.delete(reaction.id);
    announceReaction(call, 'reaction_removed', target, me(call), name);
    return ok();
  },

  reactions_get: (call) => ok(itemOf(call, targetOf(call, call.query).message)),

  reactions_list: (call) => {
    const { id: user } = requireUser(call, call.query.user || me(call));
    const visible = call.records.reactions
      .list({ user })
      .filter(({ channel }) => canSee(call, call.records.channels.require(channel)))
      .reverse();
    const { page, response_metadata } = byCursor(call, visible, call.query, ({ id }) => id);
    const numbered = call.query.page || call.query.count ? byNumber(visible, call.query, 100) : undefined;
    const items = (numbered?.page ?? page).map((reaction) => itemOf(call, markedBy(call, reaction)));
    return ok({ items, ...(numbered ? { paging: numbered.paging } : { response_metadata }) });
  },

  pins_add: (call) => {
    pin(call, changeable(call, call.body), me(call));
    return ok();
  },

  pins_remove: (call) => {
    const { channel, message } = changeable(call, call.body);
    const [pinned] = call.records.pins.list({ message: message.ts });
    if (!pinned) throw fail(call, 'no_pin');
    call.records.pins.delete(pinned.id);
    announceIn(call, channel, 'pin_removed', { user: me(call), channel_id: channel.id, item: itemOf(call, message) });
    return ok();
  },

  pins_list: (call) => {
    const pins = call.records.pins.list({ channel: requireChannel(call, call.query.channel).id }).reverse();
    return ok({
      items: pins.map((one) => ({ ...itemOf(call, markedBy(call, one)), created: one.created, created_by: one.user })),
    });
  },
};
