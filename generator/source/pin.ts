import { z } from 'zod';
import { checkFile } from '../../runtime/files/check-file.js';
import { readYamlFile } from '../../runtime/files/yaml-file.js';

const PIN_VERSION = 1;

const source = z.strictObject({
  from: z.string().trim().min(1),
  sha256: z
    .string()
    .trim()
    .regex(/^[0-9a-f]{64}$/i, 'expected 64 hexadecimal digits')
    .toLowerCase()
    .optional(),
});

const pin = z.strictObject({
  version: z.literal(PIN_VERSION),
  sources: z.array(source).min(1, 'expected at least one source'),
  apiVersion: z.string("expected text; put quotes around a version such as '1.10'").optional(),
  track: z.url({ protocol: /^https?$/, error: 'expected an http or https URL' }).optional(),
});

/** A connector's `source.yaml`: where its spec comes from, and where the vendor publishes newer ones. */
export type Pin = z.infer<typeof pin>;

export function readPin(file: string): Pin {
  return checkFile(readYamlFile(file), pin, PIN_VERSION);
}
