import { createRequire } from 'node:module';

/** The compiler, through `require`: an `import` would first scan its 9 MB for the names of its exports. */
export const ts = createRequire(import.meta.url)('typescript') as typeof import('typescript');
