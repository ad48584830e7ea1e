// The history's file: its tables, and how to open it while other processes do.
import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, type Migration, type SqliteDatabase, SqliteDialect, sql } from 'kysely';
import Database from 'libsql';
import { isFolder } from '../../runtime/files/read-text.js';
import { writeAtomic } from '../../runtime/files/write-atomic.js';
import { InputError, messageOf } from '../../runtime/input-error.js';
import { migrateTo } from '../../runtime/saved/database.js';

export const DEFAULT_HISTORY = '.twinsmith/history.db';

export interface HistoryFile {
  batches: { id: string; json: string };
  runs: RunColumns & {
    /** The result without its turns, as JSON. It is all that scores need. */
    head: string;
    /** Gzipped JSON, as are all the bytes here. */
    turns: Uint8Array;
  };
  tapes: RunColumns & { start: string; tape: Uint8Array };
  starts: { hash: string; rows: Uint8Array };
}

/** `scenario` is JSON, since SQLite's text ends at a NUL. */
export interface RunColumns {
  batch: string;
  scenario: string;
  seed: number;
  baseline: number;
}

/** Released migrations never change: a new format adds one. The file's version is how many it has had. */
const MIGRATIONS: Record<string, Migration> = {
  '001-history': {
    async up(db: Kysely<unknown>): Promise<void> {
      const run = sql`batch text not null, scenario text not null, seed integer not null, baseline integer not null`;
      const key = sql`primary key (batch, scenario, seed, baseline)`;
      const statements = [
        sql`create table batches (id text primary key, json text not null)`,
        sql`create table runs (${run}, head text not null, turns blob not null, ${key})`,
        sql`create table tapes (${run}, start text not null, tape blob not null, ${key})`,
        sql`create table starts (hash text primary key, rows blob not null)`,
      ];
      for (const statement of statements) await statement.execute(db);
    },
  },
};

const VERSION = Object.keys(MIGRATIONS).length;
/** "THst". */
const APPLICATION_ID = 0x54487374;
const LOCK_WAIT_MS = 30_000;
const ANOTHER_FILE = 'Name another file with --history.';

export async function openDatabase(path: string): Promise<Kysely<HistoryFile>> {
  if (isFolder(path)) throw new InputError('this is a folder', path, 'Name a file inside it.');
  let db: Kysely<HistoryFile> | undefined;
  try {
    makeFolder(dirname(resolve(path)));
    // A whole path is never taken for a URL or for `:memory:`.
    db = new Kysely({ dialect: new SqliteDialect({ database: reusingStatements(new Database(resolve(path))) }) });
    await sql`pragma busy_timeout = ${sql.lit(LOCK_WAIT_MS)}`.execute(db);
    if ((await versionOf(db, path)) < VERSION) await upgrade(db, path);
    return db;
  } catch (error) {
    await db?.destroy();
    throw failure(error, path);
  }
}

export function failure(error: unknown, path: string): InputError {
  if (error instanceof InputError) return error;
  const message = messageOf(error);
  if (/not a database/.test(message)) return new InputError('this is not a history of runs', path, ANOTHER_FILE);
  const fix = 'Check the folder and its free space. If the file is damaged, move it away.';
  return new InputError(`cannot use the history (${message})`, path, fix);
}

/** Only our own folder ignores itself: another may hold the user's files. */
function makeFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  const ignore = join(folder, '.gitignore');
  if (basename(folder) === dirname(DEFAULT_HISTORY) && !existsSync(ignore)) writeAtomic(ignore, '*\n');
}

/** 0 for an empty file. One statement reads all three, so that another process cannot come between them. */
async function versionOf(db: Kysely<HistoryFile>, path: string): Promise<number> {
  const { rows } = await sql<{ id: number; version: number; tables: number }>`
    select application_id as id, user_version as version, (select count(*) from sqlite_schema) as tables
    from pragma_application_id, pragma_user_version`.execute(db);
  const { id, version = 0, tables } = rows[0] ?? {};
  if (id === 0 && tables === 0) return 0;
  if (id !== APPLICATION_ID) throw new InputError('this is not a history of runs', path, ANOTHER_FILE);
  if (version > VERSION) {
    const problem = `this history has format version ${version}, and this Twinsmith reads up to ${VERSION}`;
    throw new InputError(problem, path, 'Upgrade Twinsmith, or name another file with --history.');
  }
  return version;
}

async function upgrade(db: Kysely<HistoryFile>, path: string): Promise<void> {
  // SQLite does not wait for the lock that this needs.
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(20)) {
    try {
      await sql`pragma journal_mode = wal`.execute(db);
      break;
    } catch (error) {
      if (!/locked/.test(messageOf(error)) || Date.now() > deadline) throw error;
    }
  }
  await sql`begin immediate`.execute(db);
  try {
    if ((await versionOf(db, path)) < VERSION) await migrateTo(db, MIGRATIONS, APPLICATION_ID);
    await sql`commit`.execute(db);
  } catch (error) {
    await sql`rollback`.execute(db).catch(() => {});
    throw error;
  }
}

/** Kysely prepares each query anew, and libsql frees a statement only when it is collected, so memory would grow. */
function reusingStatements(database: Database.Database): SqliteDatabase {
  const statements = new Map<string, Database.Statement>();
  const prepare = (text: string): Database.Statement => {
    const statement = statements.get(text) ?? database.prepare(text);
    statements.set(text, statement);
    return statement;
  };
  return {
    prepare,
    close() {
      statements.clear();
      database.close();
    },
  } as unknown as SqliteDatabase;
}
