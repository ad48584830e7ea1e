// Keeps the store and a database equal. Triggers log each row's change inside its transaction, so that only committed
// work is ever seen, and no setting of the server is needed.
import { createHash } from 'node:crypto';
import { EVERY, tableName } from '../behaviour/rows.js';
import { deepFreeze, type Fields, isSame } from '../json.js';
import { PRIVATE, privateTable } from '../store/private-table.js';
import type { Store } from '../store/store.js';
import { literal, type Query, quoted } from './backend.js';
import { idFieldOf, ROW_KEY, SERVICE } from './definition.js';
import type { Table } from './tables.js';

/** One committed change. With neither row, the table was emptied. */
export interface Logged {
  readonly pid: number;
  readonly resource: string;
  readonly old: string | null;
  readonly new: string | null;
}

const SEQUENCES = `${SERVICE}/sequences`;
/** JSON must spell a value alike whatever the session has set. */
const SPELLING = ["timezone = 'UTC'", "intervalstyle = 'postgres'", "bytea_output = 'hex'", 'extra_float_digits = 1'];
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.]{15,}/g;
const TERMS = [EVERY];

export const isMirrored = (table: string): boolean => table.replace(PRIVATE, '').startsWith(`${SERVICE}/`);

/** Adds the log and its triggers, and lets the agents' role at rows but not at the schema or the log. */
export async function instrument(query: Query, tables: readonly Table[], agents: string): Promise<void> {
  const triggers = tables.map(
    ({ sql, resource }) => `
    CREATE TRIGGER " twinsmith" AFTER INSERT OR UPDATE OR DELETE ON ${sql}
      FOR EACH ROW EXECUTE FUNCTION twinsmith.log(${literal(resource)});
    CREATE TRIGGER " twinsmith truncate" AFTER TRUNCATE ON ${sql} EXECUTE FUNCTION twinsmith.log(${literal(resource)});
    GRANT SELECT, INSERT, UPDATE, DELETE, TRUNCATE ON ${sql} TO ${agents};`,
  );
  const grants = await query<{ sql: string }>(`
    SELECT format('GRANT USAGE ON SCHEMA %I TO ${agents}; GRANT USAGE, SELECT ON ALL SEQUENCES IN SCHEMA %1$I TO ${agents};', nspname) AS sql
      FROM pg_namespace WHERE pg_get_userbyid(nspowner) = current_user AND nspname !~ '^pg_'
    UNION ALL SELECT format('GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO ${agents};', oid::regclass)
      FROM pg_class WHERE relkind IN ('v', 'm') AND pg_get_userbyid(relowner) = current_user`);
  // The space puts a trigger's name first, so a row is logged before what the user's own triggers then do to it.
  await query(`
    CREATE SCHEMA twinsmith;
    CREATE TABLE twinsmith.changes (id bigserial, pid int, resource text, old jsonb, new jsonb);
    CREATE FUNCTION twinsmith.log() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
      SET search_path = pg_catalog, pg_temp ${SPELLING.map((setting) => `SET ${setting}`).join(' ')} AS $$
    BEGIN
      INSERT INTO twinsmith.changes (pid, resource, old, new)
        VALUES (pg_backend_pid(), TG_ARGV[0], to_jsonb(OLD), to_jsonb(NEW));
      RETURN NULL;
    END $$;
    ${triggers.join('')} ${grants.map(({ sql }) => sql).join('')}`);
}

export class Mirror {
  private readonly tables: ReadonlyMap<string, Table>;

  constructor(tables: readonly Table[]) {
    this.tables = new Map(tables.map((table) => [table.resource, table]));
  }

  /** Copies every row into an empty store. */
  async readAll(query: Query, store: Store): Promise<void> {
    await query(SPELLING.map((setting) => `SET ${setting};`).join(''));
    for (const table of this.tables.values()) {
      const rows = await query<{ json: string }>(
        `SELECT to_jsonb(twinsmith.*)::text AS json FROM ${alone(table)} twinsmith
         ${table.key.length > 0 ? `ORDER BY ${table.key.map((column) => `twinsmith.${quoted(column)}`).join(', ')}` : ''}`,
      );
      for (const { json } of rows) this.put(store, table, parsed(json));
    }
  }

  /** Takes what has been committed since the last call, in order. */
  async pull(query: Query): Promise<{ logged: Logged[]; apply(store: Store, part: readonly Logged[]): void }> {
    const logged = await query<Logged>(`WITH taken AS (DELETE FROM twinsmith.changes RETURNING *)
      SELECT pid, resource, old::text, new::text FROM taken ORDER BY id`);
    const sequences = logged.some((change) => change.new)
      ? await query(`SELECT format('%I.%I', schemaname, sequencename) AS name, last_value::text FROM pg_sequences
          WHERE last_value IS NOT NULL AND schemaname <> 'twinsmith'`)
      : undefined;
    return {
      logged,
      apply: (store, part) => {
        for (const change of part) this.apply(store, change);
        if (sequences) sequencesIn(store).set('', sequences);
      },
    };
  }

  /** Turns a database that has the rows of `from` into one that has those of `to`. No trigger runs. */
  async push(query: Query, from: Store, to: Store): Promise<void> {
    const changes = to.diff(from).filter(({ before, after }) => !isSame(before?.value, after?.value));
    if (changes.length === 0) return;
    await query('SET session_replication_role = replica');
    for (const table of this.tables.values()) {
      const own = changes.filter((change) => change.table === tableName(SERVICE, table.resource));
      if (own.length === 0) continue;
      const rows = `jsonb_populate_recordset(NULL::${table.sql}, $1::text::jsonb)`;
      const json = (values: readonly unknown[]): [string] => [JSON.stringify(values.filter(Boolean))];
      const key = table.key.map(quoted).join(', ');
      // Rows without a key cannot be told apart, so such a table is written anew.
      if (!key) await query(`DELETE FROM ${alone(table)}`);
      else {
        const old = json(own.map(({ before }) => before?.value));
        await query(`DELETE FROM ${alone(table)} WHERE (${key}) IN (SELECT ${key} FROM ${rows})`, old);
      }
      const fresh = key ? own.map(({ after }) => after) : to.all(tableName(SERVICE, table.resource));
      const columns = table.columns.flatMap(({ name, generated }) => (generated ? [] : quoted(name))).join(', ');
      await query(
        `INSERT INTO ${table.sql} (${columns}) OVERRIDING SYSTEM VALUE SELECT ${columns} FROM ${rows}`,
        json(fresh.map((row) => row?.value)),
      );
    }
    await query(
      'SELECT setval(name, last_value) FROM jsonb_to_recordset($1::text::jsonb) AS t (name regclass, last_value bigint)',
      [JSON.stringify(sequencesIn(to).get('') ?? [])],
    );
  }

  private apply(store: Store, change: Logged): void {
    const table = this.tables.get(change.resource) as Table;
    const name = tableName(SERVICE, table.resource);
    const [old, fresh] = [change.old, change.new].map((json) => (json ? parsed(json) : undefined));
    if (!old && !fresh) for (const { key } of store.all(name)) store.write(name, key, undefined);
    if (old && !(fresh && table.key.length > 0 && keyOf(table, old) === keyOf(table, fresh))) {
      const key = table.key.length > 0 ? keyOf(table, old) : copyKey(store, table, old, -1);
      // Under a deferred key, another row may have moved to this one's place already.
      if (isSame(store.get(name, key)?.value, withId(table, old, key))) store.write(name, key, undefined);
    }
    if (fresh) this.put(store, table, fresh);
  }

  private put(store: Store, table: Table, row: Fields): void {
    const name = tableName(SERVICE, table.resource);
    const key = table.key.length > 0 ? keyOf(table, row) : copyKey(store, table, row, 0);
    const seq = store.get(name, key)?.seq ?? store.nextSeq();
    store.write(name, key, { key, seq, value: deepFreeze(withId(table, row, key)), terms: TERMS });
  }
}

const sequencesIn = (store: Store) => privateTable<Fields[]>(store, SEQUENCES, String);
/** Without the rows of tables that inherit from it. */
const alone = ({ partitioned, sql }: Table): string => (partitioned ? sql : `ONLY ${sql}`);
const withId = (table: Table, row: Fields, key: string): Fields =>
  idFieldOf(table) === ROW_KEY ? { ...row, [ROW_KEY]: key } : row;

function keyOf({ key }: Table, row: Fields): string {
  const spelled = (value: unknown): string => (typeof value === 'object' ? JSON.stringify(value) : String(value));
  return key.map((column) => spelled(row[column]).replace(/[%,]|^\[/g, encodeURIComponent)).join(',');
}

/** Equal rows of a table without a key are numbered. This is the first free number, moved by `offset`. */
function copyKey(store: Store, { resource }: Table, row: Fields, offset: number): string {
  const hash = createHash('sha256').update(JSON.stringify(row)).digest('hex').slice(0, 16);
  const has = (count: number): boolean => !!store.get(tableName(SERVICE, resource), `${hash}-${count}`);
  let free = 1;
  while (has(free)) free *= 2;
  for (let step = free >> 2; step > 0; step >>= 1) if (!has(free - step)) free -= step;
  return `${hash}-${free + offset}`;
}

/** A number that a double would round stays exact, as text. */
function parsed(json: string): Fields {
  const isExact = (digits: string): boolean => String(Number(digits)) === digits.replace(/(\.\d*[1-9])0+$|\.0+$/, '$1');
  return JSON.parse(
    json.replace(STRING_OR_LONG_NUMBER, (part) => (part[0] === '"' || isExact(part) ? part : `"${part}"`)),
  );
}
