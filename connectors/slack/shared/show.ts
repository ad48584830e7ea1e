// Users, conversations and files as Slack shows them to the caller.
import type { Context } from '../../../generated/slack/index.js';
import { has } from '../scopes.js';
import { isMember, partnerOf } from './access.js';
import {
  APP_ID,
  BOT_ID,
  BOT_USER,
  type Channel,
  me,
  nameOf,
  OWNER,
  type StoredFile,
  TEAM,
  type User,
} from './workspace.js';

const images = (sizes: readonly number[]): Record<string, string> =>
  Object.fromEntries(sizes.map((size) => [`image_${size}`, `${TEAM.url}avatars/${size}.png`]));

export const TEAM_ICON = { image_default: true, ...images([34, 44, 68, 88, 102, 132, 230]) };

export const BOT_PROFILE = {
  id: BOT_ID,
  app_id: APP_ID,
  user_id: BOT_USER,
  team_id: TEAM.id,
  name: 'twin',
  deleted: false,
  updated: 0,
  icons: images([36, 48, 72]) as Record<`image_${36 | 48 | 72}`, string>,
};

/** Who last set a channel's topic or purpose, and when, by `CHANNEL/field`. */
export const stamps = (context: Context) => context.table<{ creator: string; last_set: number }>('stamps');

export function showProfile(context: Context, user: User, withEmail: boolean) {
  const { real_name, display_name, title, phone, email, status_expiration } = user;
  const [first_name = '', ...rest] = real_name.split(' ');
  const expired = status_expiration > 0 && status_expiration <= context.now;
  return {
    ...{ real_name, real_name_normalized: real_name, first_name, last_name: rest.join(' ') },
    ...{ display_name, display_name_normalized: display_name, title, phone, skype: '', fields: {} },
    status_text: expired ? '' : user.status_text,
    status_emoji: expired ? '' : user.status_emoji,
    status_expiration: expired ? 0 : status_expiration,
    status_text_canonical: '',
    status_emoji_display_info: [],
    avatar_hash: user.id.toLowerCase(),
    team: TEAM.id,
    ...images([24, 32, 48, 72, 192, 512]),
    ...(email !== null && withEmail && { email }),
    ...(user.id === BOT_USER && { bot_id: BOT_ID, api_app_id: APP_ID }),
  };
}

export function showUser(context: Context, user: User) {
  const { id, name, real_name, deleted, is_bot, is_admin, tz } = user;
  return {
    ...{ id, team_id: TEAM.id, name, real_name, deleted, color: '757575', updated: 0 },
    ...zoneOf(tz, context.now),
    ...{ is_bot, is_admin, is_owner: id === OWNER, is_primary_owner: id === OWNER },
    ...{ is_app_user: false, is_restricted: false, is_ultra_restricted: false },
    is_email_confirmed: user.email !== null,
    who_can_share_contact_card: 'EVERYONE',
    profile: showProfile(context, user, has(context, 'users:read.email')),
  };
}

export function zoneOf(tz: string, now: number) {
  if (tz === 'UTC') return { tz, tz_label: 'Coordinated Universal Time', tz_offset: 0 };
  const named = (timeZoneName: 'long' | 'longOffset'): string =>
    new Intl.DateTimeFormat('en-US', { timeZone: tz, timeZoneName }).formatToParts(now * 1000).at(-1)?.value ?? '';
  const [, sign = '+', hours = 0, minutes = 0] = /([+-])(\d+):(\d+)/.exec(named('longOffset')) ?? [];
  return { tz, tz_label: named('long'), tz_offset: Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60) };
}

/** By `CHANNEL/USER`, the timestamp that `conversations.mark` set. */
export const readMarks = (context: Context) => context.table<string>('read');

export function showChannel(context: Context, channel: Channel, viewer = me(context)) {
  const { id, name, type, created, creator, is_archived, is_general, previous_names } = channel;
  const common = {
    ...{ id, created, updated: created * 1000, is_archived, is_im: type === 'im', is_org_shared: false },
    context_team_id: TEAM.id,
    last_read: readMarks(context).get(`${id}/${viewer}`) ?? '0000000000.000000',
  };
  if (type === 'im') {
    const user = partnerOf(context, channel, viewer);
    return { ...common, user, is_user_deleted: context.records.users.get(user)?.deleted ?? true, priority: 0 };
  }
  const stamped = (field: 'topic' | 'purpose') => ({
    value: channel[field],
    ...(stamps(context).get(`${id}/${field}`) ?? { creator: '', last_set: 0 }),
  });
  return {
    ...common,
    ...{ name, name_normalized: name, previous_names, creator, is_general },
    ...{ is_channel: true, is_group: false, is_mpim: type === 'mpim', is_private: type !== 'public_channel' },
    ...{ is_shared: false, is_ext_shared: false, is_pending_ext_shared: false, unlinked: 0, parent_conversation: null },
    ...{ pending_shared: [], pending_connected_team_ids: [], shared_team_ids: [TEAM.id] },
    is_member: isMember(context, channel, viewer),
    topic: stamped('topic'),
    purpose: stamped('purpose'),
  };
}

const MEDIA_TYPES = new Map(
  Object.entries({
    csv: 'text/csv',
    gif: 'image/gif',
    html: 'text/html',
    jpeg: 'image/jpeg',
    jpg: 'image/jpeg',
    json: 'application/json',
    md: 'text/markdown',
    pdf: 'application/pdf',
    png: 'image/png',
    txt: 'text/plain',
    zip: 'application/zip',
  }),
);

export function typeOfFile({ name }: StoredFile) {
  const extension = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
  const mimetype = MEDIA_TYPES.get(extension);
  const filetype = mimetype ? extension.replace('txt', 'text') : 'binary';
  return { mimetype: mimetype ?? 'application/octet-stream', filetype, pretty_type: filetype.toUpperCase() };
}

/** By file, the messages that shared it. */
export const shares = (context: Context) => context.table<{ channel: string; ts: string }[]>('shares');

export function sharesOf(context: Context, file: StoredFile): { channel: Channel; ts: string }[] {
  return (shares(context).get(file.id) ?? [])
    .filter(({ ts }) => context.records.messages.get(ts))
    .map(({ channel, ts }) => ({ channel: context.records.channels.require(channel), ts }));
}

export function showFile(context: Context, file: StoredFile) {
  const { id, name, title, user, size, created, preview } = file;
  const places = sharesOf(context, file);
  const among = (...types: Channel['type'][]) => places.filter(({ channel }) => types.includes(channel.type));
  const ids = (some: typeof places) => some.map(({ channel }) => channel.id);
  const byChannel = (some: typeof places) =>
    Object.fromEntries(
      some.map(({ channel, ts }) => [channel.id, [{ ts, channel_name: channel.name, team_id: TEAM.id }]]),
    );
  const [open, closed] = [among('public_channel'), among('private_channel', 'im', 'mpim')];
  const path = `${id}/${encodeURIComponent(Buffer.from(name).toString())}`;
  const url = context.link(`/files-pri/${path}`);
  return {
    ...{ id, name, title, user, user_team: TEAM.id, size, created, timestamp: created, ...typeOfFile(file) },
    ...{ mode: 'hosted', editable: false, is_external: false, external_type: '', display_as_bot: false, username: '' },
    ...{ is_public: open.length > 0, public_url_shared: false, is_starred: false, comments_count: 0 },
    ...{ has_rich_preview: false, has_more_shares: false, file_access: 'visible', media_display_type: 'unknown' },
    ...{ url_private: url, url_private_download: url, permalink: `${TEAM.url}files/${nameOf(context, user)}/${path}` },
    ...{ channels: ids(open), groups: ids(among('private_channel', 'mpim')), ims: ids(among('im')) },
    shares: {
      ...(open.length > 0 && { public: byChannel(open) }),
      ...(closed.length > 0 && { private: byChannel(closed) }),
    },
    ...(preview !== '' && { preview }),
  };
}
