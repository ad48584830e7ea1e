// The generator as a library, `twinsmith/generator`.
export { type Change, changesOf, type FilePlan } from './changes.js';
export { type ConnectorOptions, type Design, designConnector } from './design.js';
export { diffModels } from './diff/index.js';
export { type ExplainedOperation, type Explanation, explain } from './explain.js';
export { type Plan, planConnector, planFiles } from './generate.js';
export { importModel } from './import/index.js';
export { infer } from './infer/index.js';
export { type Layout, layoutOf } from './layout.js';
export { type ListedConnector, type ListedOperation, listConnectors } from './list.js';
export type * from './model.js';
export { readProfile } from './profile/index.js';
export type { TierCounts } from './tier-counts.js';
export { writePlan } from './write-plan.js';
