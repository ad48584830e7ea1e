// Bundles the script and the styles that a report holds inline.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

await build({
  absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
  entryPoints: ['browser/report.ts', 'browser/report.css'],
  outdir: 'dist/browser',
  bundle: true,
  minify: true,
  target: 'es2022',
});
