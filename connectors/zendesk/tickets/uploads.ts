import type { Handler } from 'twinsmith/runtime';
import type { Api, Context, Handlers } from '../../../generated/zendesk/index.js';
import { find, need } from '../shared/account.js';
import { HOUR, iso, missing, paramsOf, present } from '../shared/values.js';

/** Contents in base64, by attachment. */
const files = (context: Context) => context.table<string>('files');

export const uploads: Handlers = {
  UploadFiles: (call) => {
    const { attachments, uploads: tokens } = call.records;
    const params = paramsOf(call);
    const { bytes = Buffer.alloc(0), type } = call.body as unknown as { bytes?: Buffer; type?: string };
    const file_name = present(call, 'filename', params.get('filename'));
    const blank = attachments.build({ file_name, content_type: type ?? 'application/binary', size: bytes.length });
    const content_url = call.link(`/attachments/token/${blank.id}-${call.random(20)}`);
    const attachment = attachments.create({ ...blank, content_url, mapped_content_url: content_url });
    files(call).set(String(attachment.id), bytes.toString('base64'));

    const earlier = params.get('token') ? need(call, 'uploads', params.get('token')) : tokens.create();
    const token = String(earlier.token);
    const upload = tokens.update(token, { attachment, attachments: [...(earlier.attachments ?? []), attachment] });
    if (!earlier.attachments?.length) call.schedule(call.now + HOUR, 'discardUpload', token);
    return { upload: { ...upload, expires_at: iso(call.now + HOUR) } };
  },

  DeleteUpload: (call) => {
    discardUpload(call, String(need(call, 'uploads', call.path.token).token));
    return call.reply(204);
  },
};

/** Removes an upload that no comment has taken. */
export function discardUpload(context: Context, token: string): void {
  const upload = context.records.uploads.get(token);
  if (!upload) return;
  for (const { id } of upload.attachments ?? []) {
    if (context.records.attachments.get(id)) context.records.attachments.delete(id);
    files(context).delete(String(id));
  }
  context.records.uploads.delete(token);
}

export const download: Handler<Api> = (call) => {
  const key = String(call.path.key);
  const attachment = find(call, 'attachments', key.split('-', 1)[0]);
  if (!attachment?.content_url.endsWith(`/${key}`)) throw missing(call);
  return call.reply(200, Buffer.from(files(call).get(String(attachment.id)) ?? '', 'base64'), {
    'content-type': /^[\w.+-]+\/[\w.+-]+$/.test(attachment.content_type)
      ? attachment.content_type
      : 'application/binary',
    'content-disposition': 'attachment',
  });
};
