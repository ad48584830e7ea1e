import type { ModelOperation } from '../../model.js';

const PARAMETER = /\{([^{}/]+)\}/g;

export function parametersOf(route: string): string[] {
  return [...route.matchAll(PARAMETER)].map(([, name = '']) => name);
}

/** OpenAPI allows one operation for a path and method, so specs of named methods write `/#Action=Create` or `/?op=create`. */
export function splitSelector(path: string): { plain: string; when?: ModelOperation['when'] } {
  const [, plain = path, name, value] = /^([^?#]*)[?#]([\w.-]+)=([\w.:-]+)$/.exec(path.trim()) ?? [];
  return { plain: plain.replace(/^\/?/, '/'), when: name && value ? { name, value } : undefined };
}

/** The whole path of an operation, in which no parameter appears twice. */
export function readRoute(basePath: string, path: string, warn: (message: string) => void): string {
  const [plain = ''] = path.trim().split(/\{?[?#]/);
  if (plain !== path.trim()) warn('a path cannot hold a query or a fragment; left that part out');
  if (!plain.startsWith('/')) warn('a path must start with "/"; added it');

  const used = new Set<string>();
  return `${basePath}/${plain.replace(/^\/+/, '')}`.replace(PARAMETER, (_match, given: string) => {
    let name = given;
    for (let count = 2; used.has(name); count++) name = `${given}_${count}`;
    if (name !== given) warn(`the parameter ${JSON.stringify(given)} is in the path twice; renamed one to ${name}`);
    used.add(name);
    return `{${name}}`;
  });
}
