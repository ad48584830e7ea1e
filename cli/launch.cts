#!/usr/bin/env node
// The `twinsmith` command. `serve` is started for each test of a suite, so it runs from the scripts that
// scripts/bundle.mjs makes, with their compiled code kept between starts. Other commands load as usual.
const fs: typeof import('node:fs') = require('node:fs');
const path: typeof import('node:path') = require('node:path');
const url: typeof import('node:url') = require('node:url');
const vm: typeof import('node:vm') = require('node:vm');

const SCRIPTS = path.join(__dirname, '../fast');
/** By then the first requests have usually been answered, and the functions that they need are compiled. */
const KEEP_AFTER_MS = 1000;

const urlOf = (name: string): string => url.pathToFileURL(path.join(SCRIPTS, name)).href;
const importOutside = (name: string): Promise<unknown> => import(name.startsWith('.') ? urlOf(name) : name);

/** Undefined if there is no such script. */
function load(name: string): unknown {
  const filename = path.join(SCRIPTS, `${name}.cjs`);
  const source = read(filename)?.toString('latin1');
  if (source === undefined) return undefined;
  // A script begins with its own hash.
  const kept = path.join(cacheFolder(), `${name}-${source.slice(2, 18)}-${process.versions.v8}`);
  const cachedData = read(kept);
  const script = new vm.Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) keepLater(kept, name, script);
  const loaded = { exports: {} };
  script.runInThisContext()(loaded, require, urlOf, importOutside);
  return loaded.exports;
}

function read(file: string): Buffer | undefined {
  return fs.existsSync(file) ? fs.readFileSync(file) : undefined;
}

function cacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME = '/nonexistent' } = process.env;
  return path.join(XDG_CACHE_HOME || LOCALAPPDATA || path.join(HOME, '.cache'), 'twinsmith', 'code');
}

function keepLater(file: string, name: string, script: import('node:vm').Script): void {
  const keep = (): void => {
    clearTimeout(timer);
    process.off('exit', keep);
    try {
      const folder = path.dirname(file);
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      for (const old of fs.readdirSync(folder))
        if (old.startsWith(`${name}-`)) fs.rmSync(path.join(folder, old), { force: true });
      fs.writeFileSync(`${file}.${process.pid}`, script.createCachedData());
      fs.renameSync(`${file}.${process.pid}`, file);
    } catch {
      // Without it, the next start is only slower.
    }
  };
  const timer = setTimeout(keep, KEEP_AFTER_MS).unref();
  process.once('exit', keep);
}

if (process.argv[2] === 'serve') (load('serve') as { main(script: typeof load): Promise<void> }).main(load);
else void import('./twinsmith.js');
