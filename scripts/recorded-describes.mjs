// Prints the describe results that a folder of cassettes holds, one for each object, as `gen connector --spec` takes
// them. Cassettes that use an org's custom objects can be replayed only on a twin that has those objects.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

const [folder] = process.argv.slice(2);
const results = readdirSync(folder)
  .filter((name) => name.endsWith('.jsonl.gz'))
  .flatMap((name) =>
    gunzipSync(readFileSync(join(folder, name)))
      .toString()
      .trim()
      .split('\n'),
  )
  .map((line) => JSON.parse(line).log)
  .filter((log) => log._selfContained && !log._startsWithRead)
  .flatMap((log) => log.entries)
  .filter(({ request, response }) => request.url.endsWith('/describe') && response.status === 200)
  .map(({ response }) => JSON.parse(response.content.text));
console.log(JSON.stringify([...new Map(results.map((result) => [result.name, result])).values()]));
