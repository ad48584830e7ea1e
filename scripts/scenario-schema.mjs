// Rewrites the JSON Schema of scenario files from their shape. Run it after a build, and then the formatter.
import { writeFileSync } from 'node:fs';
import { scenarioJsonSchema } from '../dist/harness/scenario/shape.js';

writeFileSync(
  new URL('../harness/scenario/scenario.schema.json', import.meta.url),
  `${JSON.stringify(scenarioJsonSchema(), null, 2)}\n`,
);
