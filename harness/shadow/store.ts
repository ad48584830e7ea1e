// The file of shadow results. It holds each event once for each candidate, and the sums are read back from it.
import { randomBytes } from 'node:crypto';
import { type Kysely, type Migration, sql } from 'kysely';
import { type FileKind, fileFailure, openFile } from '../history/sqlite-file.js';
import type { SetAside, ShadowResult } from './result.js';

interface Tables {
  /** `run` is the latest that met the event. */
  results: { candidate: string; event: string; run: string; json: string };
  set_aside: { run: string; position: string; reason: string };
}

/** Released migrations never change: a new format adds one. */
const MIGRATIONS: Record<string, Migration> = {
  '001-shadow': {
    async up(db: Kysely<unknown>): Promise<void> {
      await sql`create table results (candidate text not null, event text not null, run text not null, json text not null, primary key (candidate, event))`.execute(
        db,
      );
      await sql`create table set_aside (run text not null, position text not null, reason text not null)`.execute(db);
    },
  },
};

const SHADOW: FileKind = {
  migrations: MIGRATIONS,
  // "TShd".
  applicationId: 0x54536864,
  noun: 'file of results',
  description: 'a file of shadow results',
  flag: '--results',
};
const PAGE = 500;

export class Results {
  private readonly run = `${new Date().toISOString()} ${randomBytes(3).toString('hex')}`;

  static async open(path: string, candidate: string): Promise<Results> {
    const db = await openFile<Tables>(path, SHADOW);
    // A power cut may lose the last results, which another run gives again. It cannot damage the file.
    await sql`pragma synchronous = normal`.execute(db);
    return new Results(db, path, candidate);
  }

  private constructor(
    private readonly db: Kysely<Tables>,
    private readonly path: string,
    private readonly candidate: string,
  ) {}

  /** Which run has a result for the event, if any has. */
  async holder(event: string): Promise<'this' | 'earlier' | undefined> {
    const query = this.db
      .selectFrom('results')
      .select('run')
      .where('candidate', '=', this.candidate)
      .where('event', '=', event);
    const row = await this.guarded(query.executeTakeFirst());
    return row && (row.run === this.run ? 'this' : 'earlier');
  }

  /** Counts an earlier run's result as this one's. */
  async adopt(event: string): Promise<void> {
    const query = this.db.updateTable('results').set({ run: this.run });
    await this.guarded(query.where('candidate', '=', this.candidate).where('event', '=', event).execute());
  }

  async add(event: string, result: ShadowResult): Promise<void> {
    const row = { candidate: this.candidate, event, run: this.run, json: JSON.stringify(result) };
    await this.guarded(this.db.replaceInto('results').values(row).execute());
  }

  async setAside({ position, reason }: SetAside): Promise<void> {
    await this.guarded(this.db.insertInto('set_aside').values({ run: this.run, position, reason }).execute());
  }

  /** Every result of the candidate, in the order in which they were stored. */
  async *all(): AsyncGenerator<{ result: ShadowResult; isOfThisRun: boolean }> {
    for (let after = 0; ; ) {
      // The plus keeps SQLite from sorting the whole index for each page.
      const page = sql<{ rowid: number; run: string; json: string }>`
        select rowid, run, json from results where +candidate = ${this.candidate} and rowid > ${after} order by rowid limit ${PAGE}`;
      const { rows } = await this.guarded(page.execute(this.db));
      for (const { rowid, run, json } of rows) {
        after = rowid;
        yield { result: JSON.parse(json), isOfThisRun: run === this.run };
      }
      if (rows.length < PAGE) return;
    }
  }

  close(): Promise<void> {
    return this.db.destroy();
  }

  private guarded<T>(work: Promise<T>): Promise<T> {
    return work.catch((error) => {
      throw fileFailure(error, this.path, SHADOW);
    });
  }
}
