// The variables that point a child process at a world.
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { testKey } from '../http/request.js';
import type { Twin } from '../pipeline/pipeline.js';

type Variables = Record<string, string>;

interface Trust {
  readonly folder: string;
  readonly variables: Variables;
}

const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY'];
/** Each of these replaces a client's list of roots, where NODE_EXTRA_CA_CERTS adds to it. */
const BUNDLE_VARIABLES = [
  'SSL_CERT_FILE',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'AWS_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'HTTPLIB2_CA_CERTS',
  'DENO_CERT',
];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

let trust: Promise<Trust> | undefined;

/** What the names of a service's variables start with. */
export function variablePrefix(service: string): string {
  return `TWINSMITH_${service.toUpperCase().replace(/\W/g, '_')}`;
}

export function twinVariables(twins: Iterable<Twin>): Variables {
  const variables: Variables = {};
  for (const twin of twins) {
    const prefix = variablePrefix(twin.service.name);
    variables[`${prefix}_URL`] = twin.origin;
    const key = keyOf(twin);
    variables[`${prefix}_KEY`] = key;
    Object.assign(variables, twin.service.connector.environment?.(twin.origin, key));
  }
  return variables;
}

/** `direct` lists the URLs that need no proxy. They keep their ports, or all of loopback would go round it. */
export async function proxyVariables(
  proxy: string,
  direct: readonly string[],
  base: NodeJS.ProcessEnv,
): Promise<Variables> {
  const inBothCases = (name: string, value: string): [string, string][] => [
    [name, value],
    [name.toLowerCase(), value],
  ];
  trust ??= writeTrustFiles();
  const { folder, variables } = await trust;
  const preload = join(folder, 'preload.cjs');
  return {
    ...Object.fromEntries([
      ...PROXY_VARIABLES.flatMap((name) => inBothCases(name, proxy)),
      ...inBothCases('NO_PROXY', direct.map((url) => new URL(url).host).join(',')),
    ]),
    ...variables,
    PYTHONPATH: [folder, base.PYTHONPATH].filter(Boolean).join(delimiter),
    NODE_OPTIONS: `${base.NODE_OPTIONS ?? ''} --require "${preload.replace(/["\\]/g, '\\$&')}"`.trim(),
  };
}

function keyOf({ keys, service }: Twin): string {
  return (keys?.find(({ scopes }) => !scopes) ?? keys?.[0])?.key ?? testKey(service.definition);
}

/** The files hold certificates and no key, and go when the process ends. */
async function writeTrustFiles(): Promise<Trust> {
  const { authorityPem } = await import('./certificates.js');
  const folder = mkdtempSync(join(tmpdir(), 'twinsmith-trust-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const write = (name: string, certificates: readonly string[]): string => {
    const path = join(folder, name);
    writeFileSync(path, `${[...new Set([authorityPem.trim(), ...certificates])].join('\n')}\n`);
    return path;
  };

  const extra = trustedThrough(['NODE_EXTRA_CA_CERTS']);
  const bundle = write('bundle.pem', [...rootCertificates, ...extra, ...trustedThrough(BUNDLE_VARIABLES)]);
  // With all of it in one folder, a sandbox has only that to show.
  for (const name of ['sitecustomize.py', 'preload.cjs'])
    copyFileSync(new URL(name, import.meta.url), join(folder, name));
  const variables = {
    NODE_EXTRA_CA_CERTS: write('authority.pem', extra),
    ...Object.fromEntries(BUNDLE_VARIABLES.map((name) => [name, bundle])),
  };
  return { folder, variables };
}

/** What this process's environment trusts already, such as a company's own roots. */
function trustedThrough(names: readonly string[]): string[] {
  const paths = new Set(names.flatMap((name) => process.env[name] || []).filter((path) => existsSync(path)));
  return [...paths].flatMap((path) => readFileSync(path, 'utf8').match(CERTIFICATE) ?? []);
}
