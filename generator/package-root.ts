import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const parent = dirname(dirname(fileURLToPath(import.meta.url)));

/** The folder that holds `templates/` and `specs/`, whether this code runs from source or from `dist/`. */
export const PACKAGE_ROOT = existsSync(join(parent, 'package.json')) ? parent : dirname(parent);
