import type { Area } from '../shared/area.js';
import { applicationFees } from './application-fees.js';
import { fundsArrive } from './ledger.js';
import { reversals } from './reversals.js';
import { transfers } from './transfers.js';

export const connect: Area = { handlers: [transfers, reversals, applicationFees], timers: { fundsArrive } };
