import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { collection, json, openApi, ROOT, writeFiles } from './generate-support.js';

export interface Ran {
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs a command without blocking, since the test's own servers must answer it. */
export function exec(cwd: string, command: string, args: string[], env = process.env): Promise<Ran> {
  return new Promise((resolve) => {
    const child = execFile(command, args, { cwd, env }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode ?? -1, stdout, stderr }),
    );
  });
}

export function gen(cwd: string, args: string[], env = process.env): Promise<Ran> {
  return exec(cwd, process.execPath, [join(ROOT, 'dist/cli/gen.js'), ...args], env);
}

export const TEXT = { type: 'string' };

export interface ShopParts {
  version?: string;
  fields?: Record<string, object | undefined>;
  input?: object;
  paths?: object;
}

/** A small spec. A field that is given as undefined is left out. */
export function shop({ version = '1', fields, input, paths }: ShopParts = {}): object {
  const orders = collection('orders', 'Order');
  const post = {
    ...(orders['/orders']?.post as object),
    requestBody: json({ type: 'object', properties: { name: TEXT }, ...input }),
  };
  const properties = {
    id: TEXT,
    name: TEXT,
    note: TEXT,
    size: { type: 'string', enum: ['small', 'large'] },
    ...fields,
  };
  const Order = { type: 'object', description: 'Vendor prose.', required: ['id'], properties };
  const spec = openApi({ ...orders, '/orders': { ...orders['/orders'], post }, ...paths }, { Order });
  return JSON.parse(JSON.stringify({ ...spec, info: { title: 'Shop', version } }));
}

export const HANDLERS = 'connectors/shop/orders.ts';

export function writeRule(project: string, operation: string, code: string): void {
  const text = readFileSync(join(project, HANDLERS), 'utf8');
  writeFiles(project, { [HANDLERS]: text.replace(`${operation}: (call) => call.next()`, `${operation}: ${code}`) });
}

/** A HAR file in which an order is created. */
export function cassette(status: number, order: object): object {
  const mimeType = 'application/json';
  const headers = [{ name: 'content-type', value: mimeType }];
  const request = {
    method: 'POST',
    url: 'https://shop.example/orders',
    headers,
    postData: { mimeType, text: '{"name":"Ada"}' },
  };
  const response = { status, headers, content: { mimeType, text: JSON.stringify(order) } };
  return { log: { version: '1.2', entries: [{ startedDateTime: '2024-01-01T00:00:00Z', request, response }] } };
}
