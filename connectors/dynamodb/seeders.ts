// Tables by their keys and items in plain JSON, so that seed data need not spell out types.
import type { Connector, Fields, Schema } from 'twinsmith/runtime';
import type { Api, AttributeDefinition, KeySchemaElement } from '../../generated/dynamodb/index.js';
import { refusing } from './errors.js';
import { checkedItem, tableAt, writeItem } from './store.js';
import { createTable } from './tables.js';
import { mapped, typedOf } from './values.js';

/** Each is a name, then `:N` or `:B` if it is no string. */
interface Keys {
  partition_key: string;
  sort_key?: string;
}
type TableSeed = Keys & { name: string; indexes?: Record<string, Keys>; ttl_attribute?: string };

const TEXT: Schema = { type: 'string' };
const KEY: Schema = { type: 'string', pattern: '^[^:]+(:[SNB])?$' };
const KEYS = { partition_key: KEY, sort_key: KEY };

export const seeders: Connector<Api>['seeders'] = {
  tables: {
    schema: {
      type: 'object',
      properties: {
        name: TEXT,
        ...KEYS,
        indexes: {
          type: 'object',
          additionalProperties: { type: 'object', properties: KEYS, required: ['partition_key'] },
        },
        ttl_attribute: TEXT,
      },
      required: ['name', 'partition_key'],
    },
    run(context, { name, indexes = {}, ttl_attribute, ...own }: TableSeed) {
      const definitions = new Map<string, AttributeDefinition>();
      const schemaOf = ({ partition_key, sort_key }: Keys): KeySchemaElement[] =>
        [partition_key, sort_key ?? []].flat().map((key, place) => {
          const [AttributeName = '', type = definitions.get(key)?.AttributeType ?? 'S'] = key.split(':');
          definitions.set(AttributeName, { AttributeName, AttributeType: type as 'S' });
          return { AttributeName, KeyType: place === 0 ? 'HASH' : 'RANGE' };
        });
      const KeySchema = schemaOf(own);
      const global = Object.entries(indexes).map(([IndexName, keys]) => ({
        IndexName,
        KeySchema: schemaOf(keys),
        Projection: { ProjectionType: 'ALL' as const },
      }));
      refusing(context, () =>
        createTable(context, {
          TableName: name,
          KeySchema,
          AttributeDefinitions: [...definitions.values()],
          BillingMode: 'PAY_PER_REQUEST',
          ...(global.length > 0 && { GlobalSecondaryIndexes: global }),
        }),
      );
      return context.records.tables.update(name, { ttl_attribute });
    },
  },

  items: {
    schema: {
      type: 'object',
      properties: { table: TEXT, attributes: { type: 'object' } },
      required: ['table', 'attributes'],
    },
    run(context, { table: name, attributes }: { table: string; attributes: Fields }) {
      const table = tableAt(context, name);
      return refusing(context, () => writeItem(context, table, checkedItem(table, mapped(attributes, typedOf))));
    },
  },
};
