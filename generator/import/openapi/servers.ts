import { child, children, type Document, type Node, textOf } from '../document.js';
import { isScalar } from '../schema/repair-values.js';

const ADDRESS = /^(?:(?:[^/]*:)?\/\/(?:[^/]*@)?([^/?#]*))?([^?#]*)/;
/** Such as `api.example.com/v1` or `{host}/v1`, where a relative URL would start with a slash. */
const STARTS_WITH_HOST = /^(\{[^/]*|localhost(:\d+)?|[\w-]+(\.[\w-]+)*\.[a-z]{2,}(:\d+)?)(\/|$)/i;
const THIS_MACHINE = /^(localhost|127(\.\d+){3}|0\.0\.0\.0)$/;
const VARIABLE = /\{([^{}]*)\}/g;
/** A name, or a pattern that ends in a domain of its own: `*.com` would claim every other service too. */
const HOST = /^(?:[\w.-]+|[\w.*-]*(?:\.[\w-]+){2})$/;
/** Past this many spellings of one URL, a variable's choices become a wildcard. */
const MAX_SPELLINGS = 64;

export interface Servers {
  /** `*` stands where the customer chooses the text. */
  hosts: string[];
  /** Of the first server. Empty, or with a slash at the start and none at the end. */
  basePath: string;
}

/** Reads the servers of the first of `owners` that lists any. */
export function readServers(owners: readonly Node[], document: Document): Servers {
  const listed = owners.map((owner) => children(child(owner, 'servers'))).find((servers) => servers.length > 0) ?? [];
  const servers = listed.map(([, server]) => document.follow(server));
  const { path } = addressOf(servers[0] ? withDefaults(servers[0], urlOf(servers[0])) : '');
  const segments = path.split('/').filter((segment) => !/^\.{0,2}$/.test(segment));
  return { hosts: servers.flatMap(hostsOf), basePath: segments.map((segment) => `/${segment}`).join('') };
}

function hostsOf(server: Node): string[] {
  const usable = (urls: string[]): string[] =>
    urls
      .map((url) => addressOf(url).host.replace(VARIABLE, '*').replace(/\*+/g, '*'))
      .filter((host) => HOST.test(host) && !THIS_MACHINE.test(host));

  let urls = [urlOf(server)];
  for (const [written, name = ''] of urlOf(server).matchAll(VARIABLE)) {
    const variable = child(child(server, 'variables'), name);
    const listed = children(child(variable, 'enum')).map(([, choice]) => choice.value);
    const choices = [...new Set([child(variable, 'default').value, ...listed].filter(isScalar).map(String))];
    if (listed.length === 0 || urls.length * choices.length > MAX_SPELLINGS) continue;
    urls = urls.flatMap((url) => choices.map((choice) => url.replace(written, () => choice)));
  }
  return urls.flatMap((url) => {
    // Variables take their defaults from the right, until the rest ends in a domain.
    const starts = [...url.matchAll(VARIABLE)].map(({ index }) => index).reverse();
    return usable([url, ...starts.map((at) => url.slice(0, at) + withDefaults(server, url.slice(at)))]).slice(0, 1);
  });
}

function urlOf(server: Node): string {
  return (textOf(child(server, 'url').value) ?? '').trim();
}

function addressOf(url: string): { host: string; path: string } {
  const [, host = '', path = ''] =
    ADDRESS.exec(!url.includes('://') && STARTS_WITH_HOST.test(url) ? `//${url}` : url) ?? [];
  return { host: host.toLowerCase().replace(/:[^:]*$/, ''), path };
}

/** A variable with no value stays: in the path, it becomes a parameter of every route. */
function withDefaults(server: Node, url: string): string {
  return url.replace(VARIABLE, (written, name: string) => {
    const variable = child(child(server, 'variables'), name);
    const value = child(variable, 'default').value ?? child(child(variable, 'enum'), 0).value;
    return isScalar(value) ? String(value) : written;
  });
}
