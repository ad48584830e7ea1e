import { child, children, type Document, type Node, textOf } from '../document.js';
import { isScalar } from '../schema/repair-values.js';

const ADDRESS = /^(?:(?:[^/]*:)?\/\/(?:[^/]*@)?([^/?#]*))?([^?#]*)/;
/** Such as `api.example.com/v1` or `{host}/v1`, where a relative URL would start with a slash. */
const STARTS_WITH_HOST = /^(\{[^/]*|localhost(:\d+)?|[\w-]+(\.[\w-]+)*\.[a-z]{2,}(:\d+)?)(\/|$)/i;
const THIS_MACHINE = /^(localhost|127(\.\d+){3}|0\.0\.0\.0)$/;

export interface Servers {
  hosts: string[];
  /** Of the first server. Empty, or with a slash at the start and none at the end. */
  basePath: string;
}

/** Reads the servers of the first of `owners` that lists any. */
export function readServers(owners: readonly Node[], document: Document): Servers {
  const listed = owners.map((owner) => children(child(owner, 'servers'))).find((servers) => servers.length > 0) ?? [];
  const addresses = listed.map(([, server]) => {
    const url = withDefaults(document.follow(server));
    return ADDRESS.exec(!url.includes('://') && STARTS_WITH_HOST.test(url) ? `//${url}` : url) ?? [];
  });
  const hosts = addresses.map(([, host = '']) => host.toLowerCase().replace(/:[^:]*$/, ''));
  const segments = (addresses[0]?.[2] ?? '').split('/').filter((segment) => !/^\.{0,2}$/.test(segment));
  return {
    hosts: hosts.filter((host) => /^[\w.-]+$/.test(host) && !THIS_MACHINE.test(host)),
    basePath: segments.map((segment) => `/${segment}`).join(''),
  };
}

/** A variable with no value stays: in the path, it becomes a parameter of every route. */
function withDefaults(server: Node): string {
  return (textOf(child(server, 'url').value) ?? '').trim().replace(/\{([^{}]*)\}/g, (written, name: string) => {
    const variable = child(child(server, 'variables'), name);
    const value = child(variable, 'default').value ?? child(child(variable, 'enum'), 0).value;
    return isScalar(value) ? String(value) : written;
  });
}
