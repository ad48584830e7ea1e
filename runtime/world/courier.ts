import { request as httpRequest } from 'node:http';
import type { Signing, Webhook } from '../hooks.js';
import { messageOf } from '../input-error.js';
import { withOrigin } from '../links.js';
import type { Twin } from '../pipeline/pipeline.js';
import type { Parcel } from '../session.js';
import type { RowChange } from '../store/store.js';
import type { WorldState } from './state.js';

const TIMEOUT_MS = 10_000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Sends a world's webhooks one at a time, in the order in which they were committed. */
export class Courier {
  private round: Promise<void> | undefined;
  private abort: AbortController | undefined;

  constructor(
    private readonly world: WorldState,
    private readonly twins: ReadonlyMap<string, Twin>,
    private readonly allowedHosts: readonly string[],
  ) {}

  /** Resolves when the outbox is empty. It never rejects: a failure goes to the journal. */
  send(): Promise<void> {
    if (!this.round && this.world.outbox.length > 0) this.round = this.drain();
    return this.round ?? Promise.resolve();
  }

  /** Drops what is waiting, and breaks off what is on its way. */
  abandon(): void {
    this.world.outbox = [];
    this.abort?.abort();
  }

  private async drain(): Promise<void> {
    // The answer that caused a webhook leaves first.
    await new Promise(setImmediate);
    for (let parcel = this.world.outbox.shift(); parcel; parcel = this.world.outbox.shift()) await this.deliver(parcel);
    this.round = undefined;
  }

  private async deliver({ service, tenant, payload }: Parcel): Promise<void> {
    const { world } = this;
    const { webhooks } = service.connector;
    const session = world.session(service).as(tenant);
    this.abort = new AbortController();
    const { signal } = this.abort;

    let webhook: Webhook | undefined;
    let status = 0;
    try {
      webhook = webhooks?.prepare(session, payload as never);
      if (!webhook) return;
      status = await this.post(webhook, this.twins.get(service.name)?.origin ?? '', signal);
    } catch (error) {
      session.note(`The webhook was not delivered: ${reasonOf(error)}`);
    }
    if (signal.aborted) return;

    let changes: RowChange[] = [];
    try {
      const delivered = status >= 200 && status < 300;
      changes = world.commit(session, () => webhooks?.settle?.(session, payload as never, delivered)).changes;
    } catch (error) {
      session.note(`The connector failed after the webhook: ${messageOf(error)}`);
    }
    // A URL's user name and query may hold a credential.
    const path = webhook?.url.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/s, '') ?? '';
    world.record(session, changes, { kind: 'webhook', method: 'POST', path, body: payload, status });
  }

  private async post(webhook: Webhook, origin: string, signal: AbortSignal): Promise<number> {
    const url = new URL(webhook.url);
    if (!LOOPBACK.test(url.hostname) && !this.allowedHosts.includes(url.hostname)) {
      throw new Error(`${url.hostname} is not loopback. Allow it with webhookHosts or --webhook-host.`);
    }
    const { createHmac } = await import('node:crypto');
    const send = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
    const body = withOrigin(webhook.body, origin);
    const signing: Signing = {
      body,
      realNow: Math.floor(Date.now() / 1000),
      hmacSha256: (secret, text, encoding) => createHmac('sha256', secret).update(text).digest(encoding),
    };
    const headers = { 'content-type': 'application/json', ...webhook.headers(signing) };

    return new Promise((resolve, reject) => {
      const outgoing = send(url, { method: 'POST', headers, signal, agent: false, timeout: TIMEOUT_MS }, (response) => {
        resolve(response.statusCode ?? 0);
        response.on('error', () => {}).resume();
      });
      outgoing.on('timeout', () => outgoing.destroy(new Error(`no answer came in ${TIMEOUT_MS / 1000} s`)));
      outgoing.on('error', reject).end(body);
    });
  }
}

function reasonOf(error: unknown): string {
  return messageOf(error) || String((error as NodeJS.ErrnoException).code);
}
