#!/usr/bin/env node
import { Command } from 'commander';
import { run } from './run.js';
import { draftCommand } from './twinsmith/draft.js';
import { historyCommand } from './twinsmith/history.js';
import { initCommand } from './twinsmith/init.js';
import { mcpCommand } from './twinsmith/mcp.js';
import { reportCommand } from './twinsmith/report.js';
import { serveCommand } from './twinsmith/serve.js';
import { shadowCommand } from './twinsmith/shadow.js';
import { testCommand } from './twinsmith/test.js';
import { workerCommand } from './twinsmith/worker.js';

await run(
  new Command('twinsmith')
    .description('Run worlds of twins.')
    .addCommand(serveCommand())
    .addCommand(initCommand())
    .addCommand(draftCommand())
    .addCommand(testCommand())
    .addCommand(workerCommand())
    .addCommand(shadowCommand())
    .addCommand(reportCommand())
    .addCommand(historyCommand())
    .addCommand(mcpCommand()),
);
