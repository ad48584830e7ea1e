import { Command } from 'commander';
import { printable, table, totalOf } from './format.js';

const HEADINGS = ['Connector', 'From', 'API version', 'Operations', 'Verified', 'Modelled', 'Inferred', 'Stub'];

export function listCommand(): Command {
  return new Command('list')
    .description('List the connectors that ship with Twinsmith and those in this project.')
    .option('--json', 'print one JSON object')
    .addHelpText('after', '\nExample:\n  gen list --json')
    .action(async (flags: { json?: true }) => {
      const { listConnectors } = await import('../../generator/list.js');
      const { connectors, warnings } = await listConnectors();
      for (const { where, message } of warnings) console.error(printable(`warning: ${where}: ${message}`));
      const rows = connectors.map(({ name, from, apiVersion, tiers }) => {
        const counts = [totalOf(tiers), tiers.verified, tiers.modelled, tiers.inferred, tiers.stub];
        return [name, from, apiVersion, ...counts.map(String)];
      });
      console.log(flags.json ? JSON.stringify({ connectors, warnings }) : table([HEADINGS, ...rows]));
    });
}
