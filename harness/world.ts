import { type Apis, World as Twins, type Untyped } from '../runtime/world/world.js';

/** Twins that share one clock, seed and journal, with the means to read and judge what an agent did to them. */
export class World<M extends Apis = Untyped> extends Twins<M> {}
