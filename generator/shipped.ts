// The connectors that come with this package.
import { existsSync, realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Design } from './design.js';
import { type Layout, namesIn } from './layout.js';
import { PACKAGE_ROOT } from './package-root.js';

const SHIPPED = fileURLToPath(new URL('../connectors', import.meta.url));

export function shippedNames(): string[] {
  return namesIn(SHIPPED, 'index.js', 'index.ts');
}

/** The connector that a new one extends: a shipped one, when it is generated from its pin to somewhere else. */
export function baseFor({ blueprint, fromShippedPin }: Design, layout: Layout): string | undefined {
  const { name } = blueprint.definition;
  const isOriginal = existsSync(layout.root) && realpathSync(layout.root) === PACKAGE_ROOT;
  return fromShippedPin && !isOriginal && shippedNames().includes(name) ? name : undefined;
}
