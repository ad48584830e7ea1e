import { expect, test } from 'vitest';
import { open } from '../harness/mcp/support.js';

test('MCP tools reach operations that only a header tells apart', async () => {
  const data = { s3: { buckets: { docs: { name: 'docs' } } }, sqs: { queues: { jobs: { name: 'jobs' } } } };
  const { call } = await open({ services: ['s3', 'sqs'], data });
  await call('s3_put_object', { Bucket: 'docs', Key: 'a/b', Body: 'hello' });
  await call('s3_copy_object', { Bucket: 'docs', Key: 'c', CopySource: 'docs/a/b' });
  expect((await call('s3_get_object', { Bucket: 'docs', Key: 'c' })).text).toBe('hello');
  expect((await call('sqs_list_queues', {})).text).toContain('/jobs');
});
