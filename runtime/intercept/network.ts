import { type Endpoint, isOwnPort } from '../http/server.js';
import { InputError } from '../input-error.js';
import { DIRECT, type Route, type Router, type Target, within } from './context.js';
import { authorityOf, configuredProxies, type HostPattern, isSameAddress, isThisMachine, targetOf } from './hosts.js';

/** A host that code in a run, or behind the proxy, was not let through to. */
export interface RefusedHost {
  readonly host: string;
  readonly port: number;
}

/** A twin, as the network sees it. */
export interface Site {
  readonly hosts: readonly HostPattern[];
  readonly endpoint: Endpoint;
}

/** What code in one world's runs, or behind its proxy, can connect to. */
export class Network {
  private readonly refused = new Map<string, RefusedHost>();
  private readonly proxies = new Set<Endpoint>();
  private listening: Promise<string> | undefined;
  private closed = false;

  constructor(
    private readonly name: string,
    private readonly sites: readonly Site[],
    private readonly allowed: readonly HostPattern[],
  ) {}

  async run<T>(work: () => T, allow: readonly HostPattern[]): Promise<Awaited<T>> {
    const [{ intercept }, { createProxy }] = await Promise.all([import('./sockets.js'), import('./proxy.js')]);
    intercept();
    const messages = new Set<string>();
    const route: Router = (target) => this.route(target, allow, messages);
    let proxy: Endpoint | undefined;
    // A client that follows HTTPS_PROXY names only the proxy when it connects, so the run stands in for that too.
    const viaProxy: Route = {
      kind: 'local',
      open: () => {
        proxy ??= this.keep(createProxy(route));
        return proxy.connect();
      },
    };
    const isProxy = (target: Target): boolean => configuredProxies().some((each) => isSameAddress(each, target));
    try {
      return await within((target) => (isProxy(target) ? viaProxy : route(target)), work);
    } catch (error) {
      throw explained(error, messages);
    }
  }

  /** The URL of this world's proxy, which starts at the first call. */
  async proxyUrl(): Promise<string> {
    if (this.closed)
      throw new InputError('it is closed', `world "${this.name}"`, 'Ask for its proxy before you close it.');
    this.listening ??= import('./proxy.js').then(({ createProxy }) =>
      this.keep(createProxy((target) => this.route(target, []))).listen(0),
    );
    return this.listening;
  }

  refusals(): RefusedHost[] {
    return [...this.refused.values()];
  }

  forgetRefusals(): void {
    this.refused.clear();
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.listening?.catch(() => {});
    const endpoints = [...this.proxies, ...this.sites.map(({ endpoint }) => endpoint)];
    await Promise.all(endpoints.map((endpoint) => endpoint.close()));
  }

  private keep(proxy: Endpoint): Endpoint {
    this.proxies.add(proxy);
    return proxy;
  }

  /** A twin comes before `allow`, so that no pattern lets a call through to a vendor that the world stands in for. */
  private route(target: Target, allow: readonly HostPattern[], messages?: Set<string>): Route {
    const refused = (reason: string): Route => ({
      kind: 'refused',
      refuse: () => this.refuse(target, reason, messages),
    });
    const own = this.sites.find(({ endpoint: { url } }) => url && isSameAddress(targetOf(new URL(url)), target));
    const site = own ?? this.siteAt(target);
    if (site) {
      if (this.closed) return refused('the world is closed. Await all of the work before you close it.');
      const origin = `${target.secure ? 'https' : 'http'}://${authorityOf(target)}`;
      return { kind: 'local', open: () => site.endpoint.connect(origin) };
    }
    if (isThisMachine(target.host) && isOwnPort(target.port)) {
      return refused('that port belongs to another world or to the control API, which cannot be allowed.');
    }
    if ([...this.allowed, ...allow].some((pattern) => pattern.matches(target))) return DIRECT;
    const host = authorityOf(target);
    return refused(
      `no twin answers there. To let it through, add allow: ['${host}'] to the options of the world or of run(), ` +
        `or --allow ${host} to the command.`,
    );
  }

  private siteAt(target: Target): Site | undefined {
    const matches = this.sites.flatMap((site) =>
      site.hosts.filter((pattern) => pattern.matches(target)).map(({ rank }) => ({ site, rank })),
    );
    return matches.sort((a, b) => b.rank - a.rank)[0]?.site;
  }

  private refuse(target: Target, reason: string, messages?: Set<string>): Error {
    const { host, port } = target;
    const message = `Twinsmith refused a connection to ${authorityOf(target)} from world "${this.name}": ${reason}`;
    const key = `${host} ${port}`;
    // Clients reword the error, and agents swallow it.
    if (!this.refused.has(key)) console.warn(message);
    this.refused.set(key, { host, port });
    messages?.add(message);
    return Object.assign(new Error(message), { code: 'ERR_TWINSMITH_REFUSED', host, port });
  }
}

/** Adds a run's refusals to the error that it ended with, which may say no more than "fetch failed". */
function explained(error: unknown, messages: ReadonlySet<string>): unknown {
  const { message, stack } = (error ?? {}) as Partial<Error>;
  if (typeof message !== 'string') return error;
  const whole = [message, ...[...messages].filter((line) => !message.includes(line))].join('\n');
  if (whole === message) return error;
  Reflect.set(error as Error, 'message', whole);
  if (typeof stack === 'string' && message)
    Reflect.set(
      error as Error,
      'stack',
      stack.replace(message, () => whole),
    );
  return error;
}
