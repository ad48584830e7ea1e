// Where moto and the twins are known to differ. docs/aws.md gives the side that AWS's documentation supports.
import { isDeepStrictEqual } from 'node:util';
import { without } from './dice.mjs';

/** The listed differences that account for two answers. Empty if they do not. */
export function explain(list, call) {
  const found = list.find(({ fits }) => call.twin.error !== 'crash' && fits(call));
  return found ? [found] : [];
}

const omit = (answer, keys) => Object.fromEntries(Object.entries(answer).filter(([key]) => !keys.includes(key)));
const onlyIn = ({ twin, peer }, ...keys) => isDeepStrictEqual(omit(twin, keys), omit(peer, keys));
const errors = ({ twin, peer }, ours, theirs) => twin.error === ours && peer.error === theirs;

const uses = ({ input }, pattern) => pattern.test(JSON.stringify(input));
/** Moto's reasons for a cancelled transaction include the names of its own exceptions. */
const breaks = ({ peer }) =>
  peer.error === 'crash' || peer.reasons?.some((code) => !['None', 'ConditionalCheckFailed'].includes(code));
const isStale = ({ input }) => (input.Entries?.[0] ?? input).ReceiptHandle?.of !== undefined;

/** `sameState` says that both sides still hold the same after a write that they answered differently. */
export const KNOWN = {
  sqs: [
    {
      name: 'deleting a message that is gone',
      sameState: true,
      fits: (call) =>
        call.operation.startsWith('DeleteMessage') &&
        isStale(call) &&
        !call.twin.error &&
        !call.twin.Failed &&
        (call.peer.error ?? call.peer.Failed?.[0].Code) === 'ReceiptHandleIsInvalid',
    },
    {
      name: 'changing the visibility of a message that is gone',
      fits: (call) =>
        call.operation === 'ChangeMessageVisibility' && errors(call, 'InvalidParameterValue', 'ReceiptHandleIsInvalid'),
    },
    {
      name: 'changing the visibility of a message that is not in flight',
      fits: (call) => errors(call, 'MessageNotInflight', undefined),
    },
    {
      name: 'a FIFO group whose messages become visible again',
      fits({ operation, input, twin, peer, world }) {
        if (operation !== 'ReceiveMessage' || !input.QueueUrl.endsWith('.fifo') || twin.error || peer.error)
          return false;
        const again = world
          .journal()
          .at(-1)
          .changes.filter(({ before }) => before.receive_count > 0);
        return again.some(({ id, before }) =>
          world.state().sqs.messages.some((other) => other.id !== id && other.group === before.group),
        );
      },
    },
    {
      name: 'DeadLetterQueueSourceArn',
      sameState: true,
      fits: ({ twin, peer }) => twin.Messages && isDeepStrictEqual(without(twin, /^DeadLetterQueueSourceArn$/), peer),
    },
    { name: 'the first of two faults', fits: (call) => errors(call, 'QueueDoesNotExist', 'InvalidParameterValue') },
  ],

  s3: [
    { name: 'an unknown upload id', fits: (call) => errors(call, 'NoSuchUpload', 'crash') },
    {
      name: 'a quiet DeleteObjects',
      sameState: true,
      fits: (call) => call.input.Delete?.Quiet && !call.twin.Deleted && onlyIn(call, 'Deleted'),
    },
    {
      name: 'the VersionId of a completed upload',
      sameState: true,
      fits: (call) => call.peer.VersionId === 'null' && onlyIn(call, 'VersionId'),
    },
    {
      name: 'the markers and prefix of ListObjects',
      fits: (call) => call.operation === 'ListObjects' && onlyIn(call, 'Marker', 'NextMarker', 'Prefix'),
    },
    {
      name: 'paging folders with ListObjects',
      fits: ({ operation, input, twin, peer }) =>
        operation === 'ListObjects' && input.Delimiter && (input.Marker || input.MaxKeys) && !twin.error && !peer.error,
    },
  ],

  dynamodb: [
    {
      name: 'a malformed condition or key',
      fits: (call) =>
        call.twin.error === 'ValidationException' &&
        /Invalid \w+Expression|key/.test(call.twin.message) &&
        breaks(call),
    },
    {
      name: 'the size of a missing attribute',
      fits: (call) => uses(call, /size\(/) && (breaks(call) || /Invalid attribute name/.test(call.peer.message)),
    },
    {
      name: 'UPDATED_NEW',
      sameState: true,
      fits: (call) => call.input.ReturnValues === 'UPDATED_NEW' && onlyIn(call, 'Attributes'),
    },
    {
      name: 'a page that ends on the last item',
      fits: (call) =>
        call.twin.ScannedCount === call.input.Limit && !call.peer.LastEvaluatedKey && onlyIn(call, 'LastEvaluatedKey'),
    },
  ],
};

/** Calls that get the same answer from both sides and leave them holding different things. Each ends its sequence. */
export const PARTINGS = {
  sqs: [
    {
      name: 'a deduplication id whose message is gone',
      fits({ world }) {
        const repeated = world
          .journal()
          .at(-1)
          .notes.flatMap((note) => /repeats (\S+),/.exec(note)?.[1] ?? []);
        return repeated.some((id) => !world.state().sqs.messages.some((message) => message.id === id));
      },
    },
  ],
  s3: [
    {
      name: 'a copy to a key that has had tags',
      fits({ operation, world }) {
        const [copy] = operation === 'CopyObject' ? world.journal().at(-1).changes : [];
        const versions = world.journal().flatMap(({ changes }) => changes.filter(({ id }) => id === copy?.id));
        return versions.some(({ before }) => Object.keys(before?.tags ?? {}).length > 0);
      },
    },
  ],
  dynamodb: [
    { name: 'a refused batch write', fits: ({ operation, twin }) => operation === 'BatchWriteItem' && twin.error },
  ],
};
