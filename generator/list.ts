import { resolve } from 'node:path';
import { InputError } from '../runtime/input-error.js';
import { loadConnector } from '../runtime/load-connector.js';
import { byText } from './emit/names.js';
import { namesIn } from './layout.js';
import type { Warning } from './model.js';
import { rulesOf } from './rules.js';
import { shippedNames } from './shipped.js';
import { countTiers, type TierCounts } from './tier-counts.js';

export interface ListedConnector {
  name: string;
  from: 'local' | 'shipped';
  apiVersion: string;
  tiers: TierCounts;
}

/** A local connector hides the shipped one of its name. One that does not load is a warning. */
export async function listConnectors(cwd = '.'): Promise<{ connectors: ListedConnector[]; warnings: Warning[] }> {
  const folder = resolve(cwd, 'connectors');
  const local = namesIn(folder, 'index.ts', 'index.js');
  const connectors: ListedConnector[] = [];
  const warnings: Warning[] = [];
  for (const name of [...new Set([...local, ...shippedNames()])].sort(byText)) {
    const from = local.includes(name) ? 'local' : 'shipped';
    const source = from === 'local' ? resolve(folder, name) : name;
    try {
      const { connector } = await loadConnector(source);
      const tiers = countTiers(connector.definition, new Set(rulesOf(connector)));
      connectors.push({ name, from, apiVersion: connector.definition.apiVersion, tiers });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.push({ where: error.where ?? source, message: error.problem });
    }
  }
  return { connectors, warnings };
}
