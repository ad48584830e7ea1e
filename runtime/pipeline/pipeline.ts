// The path of a request, top to bottom: route, auth, decode, validate, idempotency, handle, encode, journal.
import type { Handler } from '../connector.js';
import type { Tier } from '../definition.js';
import { parseForm } from '../http/form.js';
import { MAX_BODY_BYTES, Malformed, type WireRequest, type WireResponse } from '../http/message.js';
import { messageOf } from '../input-error.js';
import { randomText } from '../random.js';
import { Reply } from '../reply.js';
import type { Route, Service } from '../service.js';
import { Session } from '../session.js';
import type { RowChange } from '../store/store.js';
import { tierOf } from '../tier.js';
import { changesOf } from '../world/changes.js';
import type { WorldState } from '../world/state.js';
import { authenticate } from './auth.js';
import { decode } from './decode.js';
import { encode } from './encode.js';
import { handle } from './handle.js';
import { idempotencyKey } from './idempotency.js';
import { validateRequest } from './validate.js';

/** A service as it runs in one world. */
export interface Twin {
  readonly service: Service;
  /** The user's handlers by operation id, innermost first. */
  readonly overrides: Map<string, readonly Handler[]>;
  /** The only credentials that work, when the world lists them. */
  readonly keys?: readonly string[];
  origin: string;
}

/** What the steps have learned so far. The journal gets it even when a step refuses the request. */
interface Trace {
  route?: Route;
  tier?: Tier;
  input?: { readonly query: unknown; readonly body: unknown };
  changes?: readonly RowChange[];
  replayed?: true;
}

interface Answer {
  readonly reply: Reply;
  readonly response: WireResponse;
}

const REQUEST_ID_LENGTH = 14;

export function serve(world: WorldState, twin: Twin, request: WireRequest): WireResponse {
  const session = new Session({ service: twin.service, store: world.store, stream: world.stream, notes: [] });
  const mark = request.url.indexOf('?');
  const path = mark < 0 ? request.url : request.url.slice(0, mark);
  const trace: Trace = {};

  const { reply, response } = attempt(session, () => {
    const found = twin.service.match(request.method, path);
    if (!found) throw session.refuse('unknown_route', { method: request.method, path });
    const { route, params } = found;
    const overrides = twin.overrides.get(route.id);
    const handlers = overrides ? [...route.handlers, ...overrides] : route.handlers;
    trace.route = route;
    trace.tier = overrides ? 'modelled' : tierOf(route.operation, handlers.length > 0);

    const query = parseForm(mark < 0 ? '' : request.url.slice(mark + 1), route.schemas.query?.properties);
    if (!route.operation.public) authenticate(session, request, query, twin.keys);

    if ((request.body?.length ?? 0) > MAX_BODY_BYTES) {
      throw session.refuse('request_too_large', { reason: `the body is over ${MAX_BODY_BYTES} bytes` });
    }
    const decoded = decode(twin.service, route, request, query);
    trace.input = decoded;

    const input = validateRequest(session, route, params, decoded);
    trace.input = input;

    const key = idempotencyKey(session, route, request, input);
    if (key?.replay) {
      trace.replayed = true;
      return answer(key.replay, route);
    }

    const outcome = attempt(session, () => {
      // Encoding is inside the transaction, so that an answer which cannot be sent leaves no write behind.
      const { result, changes } = world.store.transaction(() => {
        const invocation = { ...input, session, route, origin: twin.origin, url: request.url };
        return answer(handle(invocation, handlers, request.headers), route);
      });
      trace.changes = changes;
      return result;
    });
    key?.remember(outcome.reply);
    return outcome;
  });

  const number = ++world.store.counters.requests;
  world.journal.push({
    number,
    time: session.now,
    service: twin.service.name,
    method: request.method,
    path,
    operation: trace.route?.id,
    tier: trace.tier,
    risk: trace.route?.operation.risk,
    query: trace.input?.query,
    body: trace.input?.body,
    status: reply.status,
    response: reply.body,
    changes: changesOf(trace.changes ?? [], world.services),
    replayed: trace.replayed,
    notes: session.setting.notes,
  });

  const headers: Record<string, string> = { date: world.httpDate(), ...response.headers };
  const { requestId } = twin.service.definition.conventions;
  if (trace.tier) headers['twinsmith-tier'] = trace.tier;
  if (requestId) {
    const id = randomText(~world.stream, number * REQUEST_ID_LENGTH, REQUEST_ID_LENGTH);
    headers[requestId.header.toLowerCase()] = requestId.prefix + id;
  }
  return { status: response.status, headers, body: response.body };
}

function answer(reply: Reply, route?: Route): Answer {
  return { reply, response: encode(reply, route?.operation.produces) };
}

/** Whatever `work` throws becomes an answer in the vendor's error shape. */
function attempt(session: Session, work: () => Answer): Answer {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof Reply) return answer(thrown);
    if (thrown instanceof Malformed) return answer(session.refuse('malformed_request', { reason: thrown.reason }));
    session.note(thrown instanceof Error ? String(thrown.stack) : messageOf(thrown));
    return answer(session.refuse('internal', { reason: messageOf(thrown) }));
  }
}
