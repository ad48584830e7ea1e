import type { Connector } from 'twinsmith/runtime';
import { type Api, definition } from './generated/index.js';
import { bookings } from './handlers/bookings.js';

const connector: Connector<Api> = {
  definition,
  handlers: [bookings],
};

export default connector;
