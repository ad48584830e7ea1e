import type { Handlers } from '../../../generated/stripe/index.js';
import { invalid } from '../shared/params.js';

/** How a file in a multipart body reaches a handler. */
interface Upload {
  readonly filename: string | undefined;
  readonly bytes: Uint8Array;
}

/** By type, the bytes that a file starts with. */
const SIGNATURES = { pdf: '%PDF', png: '\x89PNG', jpg: '\xff\xd8\xff', gif: 'GIF8' };

function typeOf({ filename, bytes }: Upload): string | null {
  const start = String.fromCharCode(...bytes.subarray(0, 4));
  const [type] = Object.entries(SIGNATURES).find(([, signature]) => start.startsWith(signature)) ?? [];
  return type ?? /\.(\w+)$/.exec(filename ?? '')?.[1]?.toLowerCase() ?? null;
}

export const files: Handlers = {
  PostFiles: (call) => {
    const { purpose, file_link_data } = call.body;
    const file = call.body.file as string | Upload;
    if (typeof file === 'string') throw invalid(call, 'The file must be uploaded as a part with a filename.', 'file');
    call.noteUnused({ file_link_data });
    return call.records.files.create({ purpose, filename: file.filename, size: file.bytes.length, type: typeOf(file) });
  },
};
