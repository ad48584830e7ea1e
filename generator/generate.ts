import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { FilePlan } from './changes.js';
import { type ConnectorOptions, type Design, designConnector } from './design.js';
import { type Layout, layoutOf } from './layout.js';
import type { Warning } from './model.js';
import { readRules } from './rules.js';
import { baseFor } from './shipped.js';
import { countTiers, type TierCounts } from './tier-counts.js';

/** A connector, ready for `changesOf` or `writePlan`. */
export interface Plan extends FilePlan {
  design: Design;
  tiers: TierCounts;
  /** The design's warnings, then those about hand-written code. */
  warnings: Warning[];
}

/** Computes all that `gen connector` would write, and writes nothing. */
export async function planConnector(name: string, options: ConnectorOptions = {}): Promise<Plan> {
  const design = await designConnector(name, options);
  options.progress?.('Emitting types, schemas and handlers');
  return planFiles(design, layoutOf(name, options.cwd ?? '.', options.out));
}

/** Plans a design's files for any layout, beside the hand-written code that is already there. */
export async function planFiles(design: Design, layout: Layout): Promise<Plan> {
  // The compiler takes longer to load than bad input takes to refuse.
  const { emit } = await import('./emit/index.js');
  const { scaffold } = await import('./emit/handlers/scaffold.js');

  const { blueprint } = design;
  const base = baseFor(design, layout);
  const rules = await readRules(blueprint, layout, base);
  const handWritten = scaffold(blueprint, rules.handWritten, layout, base);
  const manifest = join(layout.root, 'package.json');
  if (layout.standalone && !existsSync(manifest)) handWritten.set(manifest, '{\n  "type": "module"\n}\n');

  return {
    design,
    layout,
    generated: emit(blueprint, rules.withRules),
    handWritten,
    tiers: countTiers(blueprint.definition, rules.withRules),
    warnings: [...design.warnings, ...rules.warnings],
  };
}
