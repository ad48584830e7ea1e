export { bookCharge, bookDispute, bookRefund } from './booking.js';
export { platformAccount, requireAccount } from './platform.js';
