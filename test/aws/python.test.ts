import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { mockworld } from '../../index.js';
import { hasPythonModule, testWith } from '../support/tools.js';

testWith(hasPythonModule('boto3')).each(['endpoints', 'the proxy'])(
  'boto3 runs its workflow through %s',
  async (way) => {
    const proxy = way === 'the proxy';
    const world = await mockworld('boto3', { services: ['sqs', 's3', 'dynamodb'] });
    onTestFinished(() => world.close());
    const variables = Object.entries(await world.environment({ proxy }));
    const env = {
      PATH: process.env.PATH,
      ...Object.fromEntries(variables.filter(([name]) => !(proxy && name.startsWith('AWS_ENDPOINT')))),
    };
    const { stdout } = await promisify(execFile)('python3', ['test/aws/workflow.py'], { env });
    expect(stdout.trim().split('\n')).toEqual([
      'ship 1001',
      'QueueDoesNotExist AWS.SimpleQueueService.NonExistentQueue',
      "True ['big/a b+c.bin', 'note']",
      'hello',
      '0.7',
      '10',
    ]);
    expect(world.journal().map(({ operation }) => operation)).toContain('CompleteMultipartUpload');
    expect(world.refusals()).toEqual([]);
  },
  60_000,
);
