// Moto runs on the real clock, so each delay and timeout here is either none or longer than a sequence takes.
import * as sdk from '@aws-sdk/client-sqs';
import { without } from './dice.mjs';

const ARN = 'arn:aws:sqs:us-east-1:123456789012:';
const NOT_COMPARED = /Timestamp$|^(SenderId|SequenceNumber|MessageId|ReceiptHandle|Message|SqsManagedSseEnabled)$/;

export const sqs = {
  sdk,
  Client: sdk.SQSClient,

  opening: ({ pick }) => [
    ['CreateQueue', { QueueName: 'dead' }],
    [
      'CreateQueue',
      {
        QueueName: 'plain',
        Attributes: {
          RedrivePolicy: JSON.stringify({ deadLetterTargetArn: `${ARN}dead`, maxReceiveCount: pick(1, 2, 5) }),
        },
      },
    ],
    [
      'CreateQueue',
      { QueueName: 'line.fifo', Attributes: { FifoQueue: 'true', ContentBasedDeduplication: pick('true', 'false') } },
    ],
  ],

  next({ pick, maybe, some, below, call }) {
    const name = pick('plain', 'plain', 'plain', 'line.fifo', 'line.fifo', 'line.fifo', 'dead', 'extra');
    const QueueUrl = `https://sqs.us-east-1.amazonaws.com/123456789012/${name}`;
    const isFifo = name.endsWith('.fifo');
    const message = () => ({
      MessageBody: pick('a', 'é <&> 😀', `body ${below(1000)}`, `body ${below(1000)}`),
      MessageAttributes: maybe(
        {
          kind: { DataType: 'String', StringValue: 'x' },
          [pick('n', 'a.b')]: pick(
            { DataType: 'Number', StringValue: '12' },
            { DataType: 'Binary', BinaryValue: Buffer.of(1, 255) },
          ),
        },
        3,
      ),
      ...(isFifo
        ? {
            MessageGroupId: below(12) ? pick('g1', 'g2', 'g3') : undefined,
            MessageDeduplicationId: below(4) ? `d${below(30)}` : undefined,
          }
        : { DelaySeconds: maybe(pick(0, 600, 600, 901), 5) }),
    });
    const handle = () => ({ ReceiptHandle: below(10) ? { of: name, back: below(3) } : 'nonsense' });
    const entries = (make) => some(3, (index) => ({ Id: below(20) ? `e${index}` : pick('e0', 'bad id'), ...make() }));
    return call({
      SendMessage: [10, () => ({ QueueUrl, ...message() })],
      SendMessageBatch: [3, () => ({ QueueUrl, Entries: entries(message) })],
      ReceiveMessage: [
        10,
        () => ({
          QueueUrl,
          MaxNumberOfMessages: pick(undefined, 1, 2, 10, 10, 11),
          VisibilityTimeout: pick(0, 600, 600),
          MessageSystemAttributeNames: maybe([pick('All', 'ApproximateReceiveCount')]),
          MessageAttributeNames: maybe([pick('All', 'kind')]),
        }),
      ],
      DeleteMessage: [4, () => ({ QueueUrl, ...handle() })],
      DeleteMessageBatch: [1, () => ({ QueueUrl, Entries: entries(handle).slice(0, 1) })],
      ChangeMessageVisibility: [3, () => ({ QueueUrl, ...handle(), VisibilityTimeout: pick(0, 600, 50_000) })],
      GetQueueAttributes: [
        3,
        () => ({
          QueueUrl,
          AttributeNames: pick(['All'], ['All'], ['ApproximateNumberOfMessages', 'QueueArn'], ['Nonsense']),
        }),
      ],
      SetQueueAttributes: [
        1,
        () => ({
          QueueUrl,
          Attributes: pick(
            { VisibilityTimeout: '900' },
            { MaximumMessageSize: '2048' },
            { MessageRetentionPeriod: '86400' },
          ),
        }),
      ],
      CreateQueue: [
        1,
        () => ({
          QueueName: pick('extra', 'dead', 'not valid'),
          Attributes: maybe({ VisibilityTimeout: pick('30', '700') }),
        }),
      ],
      GetQueueUrl: [1, () => ({ QueueName: name })],
      ListQueues: [1, () => ({ QueueNamePrefix: maybe(pick('l', 'z')) })],
      ListDeadLetterSourceQueues: [1, () => ({ QueueUrl })],
      TagQueue: [1, () => ({ QueueUrl, Tags: { [pick('a', 'b')]: pick('1', '2') } })],
      UntagQueue: [1, () => ({ QueueUrl, TagKeys: ['a'] })],
      ListQueueTags: [1, () => ({ QueueUrl })],
      PurgeQueue: [1, () => ({ QueueUrl })],
    });
  },

  /** Puts in the newest receipt handle of one of the messages that this side last received. */
  sent(input, own) {
    const filled = ({ ReceiptHandle: handle, ...rest }) => ({
      ...rest,
      ReceiptHandle: handle?.of ? ([...(own[handle.of]?.values() ?? [])].at(-1 - handle.back) ?? 'nonsense') : handle,
    });
    return { ...filled(input), Entries: input.Entries?.map(filled) };
  },

  compared(_operation, output, own, { QueueUrl = '' }) {
    const name = QueueUrl.split('/').at(-1);
    own[name] ??= new Map();
    for (const { MessageId, ReceiptHandle } of output.Messages ?? []) own[name].set(MessageId, ReceiptHandle);
    if (output.Attributes?.RedrivePolicy) output.Attributes.RedrivePolicy = JSON.parse(output.Attributes.RedrivePolicy);
    const pathOf = (url) => url && new URL(url).pathname;
    const urls = (output.QueueUrls ?? output.queueUrls)?.map(pathOf).sort();
    return without(
      { ...output, QueueUrl: pathOf(output.QueueUrl), QueueUrls: urls, queueUrls: undefined },
      NOT_COMPARED,
    );
  },
};
