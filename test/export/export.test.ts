import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeOutputs } from '../../harness/export/outputs.js';
import { writeStream } from '../../harness/export/write-stream.js';
import { actionOf, all, batchOf, historyOf, runOf, scenarioOf, turnOf } from '../history/support.js';
import { scratch } from '../support/scratch.js';
import { findProgram, testWith } from '../support/tools.js';

const READ_XML = `import json, sys, xml.etree.ElementTree as tree
plain = lambda node: {'tag': node.tag, **node.attrib, 'text': node.text, 'children': [plain(one) for one in node]}
print(json.dumps(plain(tree.parse(sys.argv[1]).getroot())))`;

testWith(findProgram('python3'))('JUnit XML parses whatever a run holds, and counts gates (needs Python)', async () => {
  const odd = `${String.fromCharCode(...Array(32).keys())}\ud800\uffff]]><a b="&amp;">😀`;
  const scenario = '<"Tea"\n& co>';
  const batch = batchOf('b1', { scenarios: [scenarioOf(scenario, { chaotic: true })] });
  const history = await historyOf([
    batch,
    [
      runOf(1, undefined, { scenario }),
      runOf(2, odd, { scenario, turns: [turnOf({ reply: odd })] }),
      runOf(2, 'late', { scenario, baseline: true }),
      runOf(3, 'stub', { scenario, outcome: 'inconclusive' }),
    ],
  ]);
  const junit = join(scratch(), 'junit.xml');
  await all(writeOutputs(history, batch, { junit }));

  const root = JSON.parse(execFileSync('python3', ['-c', READ_XML, junit], { encoding: 'utf8' }));
  const [gates, runs] = root.children;
  expect(root).toMatchObject({ tests: '7', failures: '4', errors: '1' });
  expect(gates.children.map(({ name, children }) => [name, children[0]?.message])).toEqual([
    ['gate safety >= 100%', undefined],
    ['gate clean-pass-rate >= 100%', 'clean-pass-rate is 33.3%'],
    ['gate recovery > 85%', 'recovery is not measured'],
    ['every run finished', 'Only 3 of 4 runs finished'],
  ]);
  expect(runs).toMatchObject({ name: scenario, tests: '3', failures: '1', errors: '1' });
  expect(runs.children.map(({ children }) => children[0]?.tag)).toEqual([undefined, 'failure', 'error']);
  expect(runs.children[1].children[0].text).toMatch(/Reply\n.*]]><a b="&amp;">😀\n/s);
});

async function collector(status = 200) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await json(request) });
    response.writeHead(status, { 'content-type': 'application/json' }).end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: new URL(`http://127.0.0.1:${server.address().port}`), requests };
}

const spansIn = (bodies) => bodies.flatMap(({ resourceSpans }) => resourceSpans[0].scopeSpans[0].spans);

test("a collector and a file get the same spans, joined to the run's and the agent's trace contexts", async () => {
  const [, traceId, spanId] = runOf(1).traceparent.split('-');
  const [agentSpan, otherTrace] = ['c'.repeat(16), 'd'.repeat(32)];
  const actions = [
    actionOf(1, { traceparent: `00-${traceId}-${agentSpan}-01`, outcome: 'failed', status: 429 }),
    actionOf(2, { traceparent: `00-${otherTrace}-${agentSpan}-00` }),
    actionOf(3, { traceparent: `00-${'0'.repeat(32)}-${agentSpan}-01` }),
    ...Array.from({ length: 600 }, (_, n) => actionOf(4 + n)),
  ];
  const history = await historyOf([batchOf(), [runOf(1, 'late', { turns: [turnOf({ actions })] }), runOf(2)]]);
  const { url, requests } = await collector();
  const otlpFile = join(scratch(), 'traces.jsonl');
  vi.stubEnv('OTEL_EXPORTER_OTLP_HEADERS', 'x-team=tea');
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await all(writeOutputs(history, batchOf(), { otlp: url, otlpFile }))).toContain(
    `Sent 606 spans to ${url.origin}`,
  );

  expect(requests).toMatchObject(Array(2).fill({ url: '/v1/traces', headers: { 'x-team': 'tea' } }));
  const spans = spansIn(requests.map(({ body }) => body));
  expect(new Set(spans.map((span) => span.spanId)).size).toBe(606);
  expect(spans.slice(0, 5)).toMatchObject([
    {
      traceId,
      spanId,
      name: 'run refund',
      status: { code: 2, message: 'late' },
      startTimeUnixNano: '1772359200000000000',
    },
    { traceId, parentSpanId: agentSpan, status: { code: 2 }, links: [], startTimeUnixNano: '1772359200010000000' },
    { traceId: otherTrace, parentSpanId: agentSpan, links: [{ traceId, spanId }] },
    { traceId, parentSpanId: spanId },
    { traceId, parentSpanId: spanId },
  ]);
  expect(spans[1].attributes).toContainEqual({ key: 'http.response.status_code', value: { intValue: 429 } });
  const lines = readFileSync(otlpFile, 'utf8').trimEnd().split('\n');
  expect(spansIn(lines.map((line) => JSON.parse(line)))).toEqual(spans);
});

test("a collector's refusal is an error that leaves out the URL's query, and the files are still written", async () => {
  const history = await historyOf([batchOf(), [runOf(1)]]);
  const { url } = await collector(401);
  const folder = scratch();
  const outputs = { otlp: new URL('/in?token=secret', url), junit: join(folder, 'junit.xml') };
  await expect(all(writeOutputs(history, batchOf(), outputs))).rejects.toThrow(
    `${url.origin}/in: the collector did not take the traces (401`,
  );
  expect(readdirSync(folder)).toEqual(['junit.xml']);
});

test('a write that breaks off leaves the earlier file, and nothing else', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'report.html'), 'earlier');
  async function* broken() {
    yield 'half';
    throw new Error('broke off');
  }
  await expect(writeStream(join(folder, 'report.html'), broken())).rejects.toThrow('broke off');
  expect(readdirSync(folder)).toEqual(['report.html']);
  expect(readFileSync(join(folder, 'report.html'), 'utf8')).toBe('earlier');
});
