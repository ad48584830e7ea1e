import type { Connector, Timers, Views } from 'twinsmith/runtime';
import type { Api, Handlers } from '../../../generated/stripe/index.js';

/** What one folder of rules adds to the connector. */
export interface Area {
  readonly handlers: readonly Handlers[];
  readonly timers?: Timers<Api>;
  readonly views?: Views<Api>;
  readonly pages?: Connector<Api>['pages'];
}
