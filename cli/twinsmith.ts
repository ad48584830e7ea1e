#!/usr/bin/env node
import { run } from './run.js';
import { twinsmithProgram } from './twinsmith/program.js';

await run(twinsmithProgram());
