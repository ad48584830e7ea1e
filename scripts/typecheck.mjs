import { tsc } from './compiler.mjs';

process.exit(tsc('--noEmit', '--incremental', 'false', '--tsBuildInfoFile', 'null') || tsc('--project', 'browser'));
