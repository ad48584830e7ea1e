// Runs each turn of an agent in a sandbox of its own, whose only way out is a relay to its world's ports.
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { LOOPBACK } from '../../runtime/http/server.js';
import { InputError } from '../../runtime/input-error.js';
import { execute, type Launcher, unstarted } from '../batch/process.js';
import { World } from '../world.js';
import { chooseEngine } from './engines.js';
import { viewOf } from './view.js';

export interface SandboxOptions {
  /** The variables that the agent gets besides Twinsmith's own: `NAME` for this process's value, or `NAME=value`. */
  readonly env?: readonly string[];
  /** Files and folders that it may read besides the project. */
  readonly read?: readonly string[];
  /** Files and folders of the project that it must not read. */
  readonly hide?: readonly string[];
  /** Uses podman or docker with this image, in place of bubblewrap. */
  readonly image?: string;
}

const USAGE_FILE = '/tmp/usage.json';
const LONGEST_NEWS = 10_000;
/** A socket's whole path must fit in about 100 bytes. */
const LONGEST_PARENT = 60;

export function sandboxLauncher(command: readonly string[], options: SandboxOptions, proxied: boolean): Launcher {
  const [program = '', ...args] = command;
  const { image } = options;
  const engine = chooseEngine(viewOf(options.read ?? [], options.hide ?? []), command, image);
  const named = Object.fromEntries((options.env ?? []).map(variableOf));
  const usual = {
    HOME: '/tmp',
    TMPDIR: '/tmp',
    LANG: 'C.UTF-8',
    ...(image === undefined && { PATH: process.env.PATH }),
  };

  return async (world, variables, signal) => {
    // The agent could otherwise have a twin send a webhook to any port of this machine.
    World.stateOf(world).sealed = true;
    const folder = mkdtempSync(join(tmpdir().length > LONGEST_PARENT ? '/tmp' : tmpdir(), 'twinsmith-run-'));
    const relay = new Relay(folder);
    try {
      const twins = await world.environment({ proxy: proxied, base: named });
      const { HTTPS_PROXY: proxy, NODE_EXTRA_CA_CERTS: authority } = twins;
      const ports = [...Object.values(world.services), ...(proxy ? [proxy] : [])].map((url) =>
        Number(new URL(url).port),
      );
      const env = { ...usual, ...named, ...twins, ...variables, TWINSMITH_USAGE_FILE: USAGE_FILE };
      const line = await relay.open(ports, { ports, program, args, env, usageFile: USAGE_FILE });
      const script = join(folder, 'inside.cjs');
      copyFileSync(new URL('./inside.cjs', import.meta.url), script);
      const [starter = '', ...words] = engine([folder, ...(authority ? [dirname(authority)] : [])]);
      // A container engine's client needs its own settings, and passes none of them on.
      const attempt = await execute(
        starter,
        [...words, script, folder],
        image === undefined ? {} : process.env,
        signal,
      );

      if (!line.started && !signal.aborted) {
        const fix = 'Nothing was run. bubblewrap needs user namespaces, which some systems and containers forbid.';
        throw new InputError(`the sandbox did not start: ${attempt.log ?? 'it gave no reason'}`, '--sandbox', fix);
      }
      const news = await line.news();
      if (news.unstarted)
        throw unstarted(program, news.unstarted, 'A program outside the project may need --sandbox-read.');
      return { ...attempt, usage: news.usage };
    } finally {
      relay.close();
      rmSync(folder, { recursive: true, force: true });
    }
  };
}

function variableOf(written: string): [string, string] {
  const [, name = '', given] = /^(\w+)(?:=(.*))?$/s.exec(written) ?? [];
  const value = given ?? process.env[name];
  if (value === undefined)
    throw new InputError(`the variable ${name || written} is not set`, '--env', 'Set it, or write NAME=value.');
  return [name, value];
}

interface News {
  readonly usage?: string;
  readonly unstarted?: NodeJS.ErrnoException;
}

/** The outer ends of one sandbox's sockets. */
class Relay {
  private readonly servers: Server[] = [];
  private readonly sockets = new Set<Socket>();

  constructor(private readonly folder: string) {}

  async open(ports: readonly number[], order: object): Promise<{ started: boolean; news(): Promise<News> }> {
    let text = '';
    let ended: Promise<unknown> = Promise.resolve();
    const line = { started: false, news: () => ended.then(() => JSON.parse(text) ?? {}).catch(() => ({})) };
    await this.listen('lifeline', (socket) => {
      // Whoever comes later is the agent.
      if (line.started) return void socket.destroy();
      line.started = true;
      ended = new Promise((resolve) => socket.once('end', resolve).once('close', resolve));
      socket.on('data', (chunk) => {
        text = (text + chunk).slice(0, LONGEST_NEWS);
      });
      socket.write(`${JSON.stringify(order)}\n`);
    });
    for (const port of ports) {
      await this.listen(String(port), (inner) => {
        const outer = this.kept(connect({ port, host: LOOPBACK, allowHalfOpen: true, noDelay: true }));
        outer.on('error', () => inner.destroy());
        inner.on('error', () => outer.destroy());
        inner.pipe(outer).pipe(inner);
      });
    }
    return line;
  }

  close(): void {
    for (const server of this.servers) server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private async listen(name: string, accept: (socket: Socket) => void): Promise<void> {
    const server = createServer({ allowHalfOpen: true }, (socket) => accept(this.kept(socket)));
    this.servers.push(server);
    await once(server.listen(join(this.folder, name)), 'listening');
  }

  private kept(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.on('error', () => {}).once('close', () => this.sockets.delete(socket));
  }
}
