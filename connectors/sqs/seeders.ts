import type { Connector, Schema } from 'twinsmith/runtime';
import type { Api } from '../../generated/sqs/index.js';
import { createQueue } from './queues.js';
import { enqueue } from './send.js';
import { queueAt, type Strings } from './shared.js';

interface QueueSeed {
  name: string;
  attributes?: Strings;
  tags?: Strings;
  dead_letter_queue?: string;
  max_receives?: number;
}

interface MessageSeed {
  queue: string;
  body: unknown;
  attributes?: Strings;
  group?: string;
  delay?: number;
}

const TEXT: Schema = { type: 'string' };
const COUNT: Schema = { type: 'integer' };
const TEXTS: Schema = { type: 'object', additionalProperties: TEXT };

export const seeders: Connector<Api>['seeders'] = {
  queues: {
    schema: {
      type: 'object',
      properties: { name: TEXT, attributes: TEXTS, tags: TEXTS, dead_letter_queue: TEXT, max_receives: COUNT },
      required: ['name'],
    },
    run(context, { name, attributes, tags, dead_letter_queue: target, max_receives = 3 }: QueueSeed) {
      const policy = target && { deadLetterTargetArn: queueAt(context, target).arn, maxReceiveCount: max_receives };
      const implied = {
        FifoQueue: String(name.endsWith('.fifo')),
        RedrivePolicy: policy ? JSON.stringify(policy) : '',
      };
      return createQueue(context, { QueueName: name, Attributes: { ...implied, ...attributes }, tags });
    },
  },

  messages: {
    schema: {
      type: 'object',
      properties: { queue: TEXT, body: {}, attributes: TEXTS, group: TEXT, delay: COUNT },
      required: ['queue', 'body'],
    },
    run(context, { queue: name, body, attributes = {}, group, delay }: MessageSeed) {
      const queue = queueAt(context, name);
      const typed = Object.entries(attributes).map(([key, StringValue]) => [key, { DataType: 'String', StringValue }]);
      const { MessageId } = enqueue(context, queue, {
        MessageBody: typeof body === 'string' ? body : JSON.stringify(body),
        MessageAttributes: Object.fromEntries(typed),
        MessageGroupId: group,
        MessageDeduplicationId: queue.fifo ? context.random(16) : undefined,
        DelaySeconds: delay,
      });
      return context.records.messages.require(MessageId);
    },
  },
};
