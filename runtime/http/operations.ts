// Finds the operation that a request is for.
import type { Operation } from '../definition.js';
import { own } from '../json.js';
import type { WireRequest } from './message.js';
import { type Match, Router } from './router.js';

type Addressed = Pick<Operation, 'method' | 'path' | 'when'>;

/** A form's first parameters are enough to find the one that names its method. */
const FORM_START = 2000;

export class OperationFinder {
  private readonly router = new Router<string[]>();

  /** @param longParameters A parameter may span segments, where no route fits otherwise. */
  constructor(
    private readonly operations: ReadonlyMap<string, Addressed>,
    private readonly longParameters = false,
  ) {
    const byRoute = new Map<string, string[]>();
    for (const [id, { method, path }] of operations) {
      const route = `${method} ${path}`;
      if (byRoute.get(route)?.push(id)) continue;
      const ids = [id];
      byRoute.set(route, ids);
      this.router.add(method, path, ids);
    }
  }

  /** Without the request, the first of the operations that share a route is taken. */
  find(method: string, path: string, request?: WireRequest): Match<string> | undefined {
    const found = this.router.find(method, path) ?? (this.longParameters ? this.findLong(method, path) : undefined);
    const whenOf = (id: string): Operation['when'] => this.operations.get(id)?.when;
    const selected = (id: string): boolean => !request || selects(request, whenOf(id));
    const target = found?.target.find((id) => whenOf(id) && selected(id)) ?? found?.target.find((id) => !whenOf(id));
    return found && target !== undefined ? { target, params: found.params } : undefined;
  }

  /** Joins the segments after the first into one, as few as it takes. */
  private findLong(method: string, path: string): Match<string[]> | undefined {
    const [, base = '', ...segments] = path.split('/');
    for (let kept = Math.min(2, segments.length - 2); kept >= 0; kept--) {
      const end = segments.length - kept;
      const found = this.router.find(
        method,
        ['', base, segments.slice(0, end).join('%2F'), ...segments.slice(end)].join('/'),
      );
      if (found) return found;
    }
    return undefined;
  }
}

function selects({ headers, url, body = '' }: WireRequest, when: Operation['when']): boolean {
  if (!when) return true;
  const parameters = new URLSearchParams(`${url.split('?')[1] ?? ''}&${body.slice(0, FORM_START)}`);
  return (own(headers, when.name.toLowerCase()) ?? parameters.get(when.name)) === when.value;
}
