#!/usr/bin/env node
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Command } from 'commander';
import { PACKAGE_ROOT } from '../generator/package-root.js';
import { conformCommand } from './gen/conform.js';
import { connectorCommand } from './gen/connector.js';
import { diffCommand } from './gen/diff.js';
import { explainCommand } from './gen/explain.js';
import { listCommand } from './gen/list.js';
import { publishCommand } from './gen/publish.js';
import { syncCommand } from './gen/sync.js';
import { run } from './run.js';

const { version } = createRequire(import.meta.url)(join(PACKAGE_ROOT, 'package.json')) as { version: string };

await run(
  new Command('gen')
    .description('Make and check connectors.')
    .version(version)
    .addHelpText('after', '\nExample:\n  gen connector shop --spec openapi.yaml --out shop-twin')
    .addCommand(connectorCommand())
    .addCommand(explainCommand())
    .addCommand(conformCommand())
    .addCommand(diffCommand())
    .addCommand(syncCommand())
    .addCommand(publishCommand())
    .addCommand(listCommand()),
);
