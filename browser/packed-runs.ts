import type { RunResult } from '../harness/batch/result.js';
import { type ReportIndex, RUNS_PER_PACK } from '../harness/report/data.js';
import { type RunRow, searchText } from '../harness/report/parts/run-list.js';
import type { RunSource } from './run-browser.js';

function unpack<T>(name: string | number): Promise<T> {
  const text = atob(document.getElementById(`pack-${name}`)?.textContent ?? '');
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'))).json();
}

/** The runs that are packed into this page. */
export async function packedRuns(): Promise<RunSource> {
  const index = await unpack<ReportIndex>('index');
  let texts: Promise<string[]> | undefined;

  async function readTexts(): Promise<string[]> {
    const all: string[] = [];
    for (let pack = 0; pack * RUNS_PER_PACK < index.rows.length; pack++) {
      all.push(...(await unpack<RunResult[]>(pack)).map(searchText));
    }
    return all;
  }

  return {
    ...index,
    async run(row: RunRow) {
      const place = index.rows.indexOf(row);
      return (await unpack<RunResult[]>(Math.floor(place / RUNS_PER_PACK)))[place % RUNS_PER_PACK] as RunResult;
    },
    async search(text: string) {
      texts ??= readTexts();
      const [all, wanted] = [await texts, text.toLowerCase()];
      return index.rows.filter((_, place) => all[place]?.includes(wanted));
    },
  };
}
