import type { Definition } from '../../runtime/definition.js';
import type { WireRequest } from '../../runtime/http/message.js';
import { buildRequest } from '../../runtime/http/request.js';
import { parseBody } from './body.js';
import type { Answer } from './compare.js';
import { ErrorShape } from './error-shape.js';
import { splitUrl } from './request-values.js';

/** Whether an answer turns a credential away: with a 401, or with the code of a vendor that answers 200 to everything. */
export function refusesCredential({ errors }: Definition, { status, body }: Answer): boolean {
  if (status >= 400) return status === 401;
  const code = new ErrorShape(errors).read(status, parseBody(body))?.code;
  const { missing_credential, invalid_credential } = errors.kinds;
  return code !== undefined && [missing_credential?.code, invalid_credential?.code].includes(String(code));
}

/** A request without its credential, and whether it had one. */
export function withoutCredential({ auth }: Definition, request: WireRequest): { request: WireRequest; had: boolean } {
  const named = (type: string): string[] =>
    auth.schemes.flatMap((scheme) => (scheme.type === type && 'name' in scheme ? scheme.name : []));
  const secretHeaders = ['authorization', ...named('header').map((name) => name.toLowerCase())];
  const { cookie = '', ...headers }: Record<string, string | undefined> = request.headers;
  const [path, query] = splitUrl(request.url);
  const pairs = query.split('&').filter(Boolean);
  const keptPairs = pairs.filter((pair) => !named('query').includes(pair.split('=', 1)[0] ?? ''));
  const had =
    secretHeaders.some((name) => headers[name]) ||
    keptPairs.length < pairs.length ||
    named('cookie').some((name) => cookie.includes(`${name}=`));

  for (const name of secretHeaders) delete headers[name];
  return { request: { ...request, url: withQuery(path, keptPairs), headers }, had };
}

export function withCredential(definition: Definition, request: WireRequest, key: string): WireRequest {
  const carrier = buildRequest(definition, { method: 'GET', path: '/', risk: 'read' }, {}, key);
  const [path, query] = splitUrl(request.url);
  const url = withQuery(path, [query, splitUrl(carrier.url)[1]].filter(Boolean));
  return { ...request, url, headers: { ...request.headers, ...carrier.headers } };
}

function withQuery(path: string, pairs: readonly string[]): string {
  return pairs.length > 0 ? `${path}?${pairs.join('&')}` : path;
}
