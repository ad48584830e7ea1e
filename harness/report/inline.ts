// A page's script and styles, which the build bundles from `browser/`, with the policy that lets only them run.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export function inlineAssets(
  page: 'report' | 'live',
  { scripted = true } = {},
): { script: string; style: string; policy: string[] } {
  const root = dirname(createRequire(import.meta.url).resolve('twinsmith/package.json'));
  const read = (extension: string): string => readFileSync(join(root, 'dist/browser', page + extension), 'utf8');
  const [script, style] = [read('.js'), read('.css')];
  const policy = [
    "default-src 'none'",
    ...(scripted ? [`script-src '${hashOf(script)}'`] : []),
    `style-src '${hashOf(style)}'`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return { script, style, policy };
}

const hashOf = (text: string): string => `sha256-${createHash('sha256').update(text).digest('base64')}`;
