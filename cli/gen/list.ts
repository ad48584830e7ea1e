import { Command } from 'commander';
import type { ListedConnector } from '../../generator/list.js';
import { printable } from '../../runtime/text.js';
import { table, totalOf } from './format.js';

export function listCommand(): Command {
  return new Command('list')
    .description('List the connectors that ship with Twinsmith and those in this project.')
    .option('--operations', 'list every operation, with its risk and tier')
    .option('--json', 'print one JSON object')
    .addHelpText('after', '\nExamples:\n  gen list\n  gen list --operations --json')
    .action(async ({ json, operations }: { json?: true; operations?: true }) => {
      const { listConnectors } = await import('../../generator/list.js');
      const { connectors, warnings } = await listConnectors('.', { operations });
      for (const { where, message } of warnings) console.error(printable(`warning: ${where}: ${message}`));
      if (json) console.log(JSON.stringify({ connectors, warnings }));
      else console.log(operations ? operationTable(connectors) : connectorTable(connectors));
    });
}

function connectorTable(connectors: readonly ListedConnector[]): string {
  const rows = connectors.map(({ name, from, apiVersion, tiers }) => {
    const counts = [totalOf(tiers), tiers.verified, tiers.modelled, tiers.inferred, tiers.stub];
    return [name, from, apiVersion, ...counts.map(String)];
  });
  return table([
    ['Connector', 'From', 'API version', 'Operations', 'Verified', 'Modelled', 'Inferred', 'Stub'],
    ...rows,
  ]);
}

function operationTable(connectors: readonly ListedConnector[]): string {
  const rows = connectors.flatMap(({ name, operations = [] }) =>
    operations.map(({ id, risk, tier, method, path }) => [name, id, risk, tier, `${method} ${path}`]),
  );
  return table([['Connector', 'Operation', 'Risk', 'Tier', 'Route'], ...rows]);
}
