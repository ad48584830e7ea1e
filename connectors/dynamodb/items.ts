// Reads and writes of one item. Batches and transactions are made of the same steps.
import type { Context, Handlers, PutItemInput, PutItemOutput } from '../../generated/dynamodb/index.js';
import { Invalid, invalidValue } from './errors.js';
import { holds } from './expression/condition.js';
import { expressionsOf, type WithExpressions } from './expression/index.js';
import { type Path, project } from './expression/paths.js';
import { applyUpdate } from './expression/update.js';
import {
  checkedItem,
  checkedKey,
  consumed,
  idOf,
  namesIn,
  readItem,
  readUnits,
  removeItem,
  type Table,
  tableAt,
  writeItem,
  writeUnits,
} from './store.js';
import { type Item, sizeOfItem } from './values.js';

export type Verb = 'Put' | 'Update' | 'Delete' | 'ConditionCheck';
export type WriteRequest = WithExpressions & Omit<PutItemInput, 'Item'> & { Item?: Item; Key?: Item };

/** A write that is valid as a request, and has changed nothing yet. */
export interface Write {
  readonly table: Table;
  readonly id: string;
  readonly old: Item | undefined;
  /** Set if its condition does not hold. */
  readonly failure?: { Item?: Item };
  /** The paths that an update names. */
  readonly paths: readonly Path[];
  /** Returns the item as it then is. */
  run(): Item | undefined;
}

export const FAILED_CONDITION = 'The conditional request failed';

export function prepare(context: Context, verb: Verb, request: WriteRequest): Write {
  const { condition, update = [] } = expressionsOf(request);
  const table = tableAt(context, request.TableName);
  const given = verb === 'Put' ? checkedItem(table, request.Item ?? {}) : checkedKey(table, request.Key ?? {});
  const paths = update.map(({ path }) => path);
  const key = paths.find(([name]) => namesIn(table.settings.KeySchema).includes(name));
  if (key) throw invalidValue(`Cannot update attribute ${key[0]}. This attribute is part of the key`);

  const [id, old] = [idOf(table, given), readItem(context, table, given)];
  const failure = holds(condition, old ?? {})
    ? undefined
    : { Item: request.ReturnValuesOnConditionCheckFailure === 'ALL_OLD' ? old : undefined };
  const run = (): Item | undefined => {
    if (verb === 'ConditionCheck') return old;
    const item =
      verb === 'Update' ? checkedItem(table, applyUpdate(update, old ?? given)) : verb === 'Put' ? given : undefined;
    if (item) writeItem(context, table, item);
    else removeItem(context, id);
    return item;
  };
  return { table, id, old, failure, paths, run };
}

function write(context: Context, verb: Verb, request: WriteRequest): PutItemOutput {
  const { ReturnValues = 'NONE' } = request;
  if (verb !== 'Update' && !['NONE', 'ALL_OLD'].includes(ReturnValues))
    throw new Invalid('ReturnValues can only be ALL_OLD or NONE');
  const { table, old, failure, paths, run } = prepare(context, verb, request);
  if (failure) throw context.error('ConditionalCheckFailedException', { message: FAILED_CONDITION, extra: failure });
  const item = run();
  const source = ReturnValues === 'NONE' ? undefined : ReturnValues.endsWith('OLD') ? old : item;
  const shown = project(source ?? {}, ReturnValues.startsWith('UPDATED') ? paths : undefined);
  return {
    Attributes: Object.keys(shown).length > 0 ? shown : undefined,
    ConsumedCapacity: consumed(request, [[table, writeUnits(old, item)]])?.[0],
  };
}

export function get(
  context: Context,
  request: WithExpressions & { TableName: string; Key: Item; ConsistentRead?: boolean },
) {
  const { projection } = expressionsOf(request);
  const table = tableAt(context, request.TableName);
  const key = checkedKey(table, request.Key);
  const item = readItem(context, table, key);
  const cost: [Table, number] = [table, readUnits(sizeOfItem(item ?? {}), request.ConsistentRead)];
  return { id: idOf(table, key), item: item && project(item, projection), cost };
}

export const items: Handlers = {
  PutItem: (call) => write(call, 'Put', call.body),
  UpdateItem: (call) => write(call, 'Update', call.body),
  DeleteItem: (call) => write(call, 'Delete', call.body),

  GetItem(call) {
    const { item, cost } = get(call, call.body);
    return { Item: item, ConsumedCapacity: consumed(call.body, [cost])?.[0] };
  },
};
