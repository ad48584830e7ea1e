// Libraries that rules need and may not import. Each loads at its first use.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

export interface Tools {
  readonly crypto: typeof import('node:crypto');
  readonly diff: typeof import('diff');
  readonly handlebars: typeof import('handlebars');
}

export const tools: Tools = {
  get crypto() {
    return require('node:crypto');
  },
  get diff() {
    return require('diff');
  },
  get handlebars() {
    return require('handlebars');
  },
};
