import type { Connector } from 'twinsmith/runtime';
import { type Api, definition } from '../../generated/stripe/index.js';

const connector: Connector<Api> = {
  definition,
  handlers: [],
};

export default connector;
