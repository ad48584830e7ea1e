import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const sample = (name) => pathOf(`samples/${name}`);
export const builtPath = (module) => pathOf(`../../dist/${module}.js`);

/** A module of the build. These tests use most of the connectors, which load many times faster this way. */
export const built = (module) => createRequire(import.meta.url)(builtPath(module));
