// What the other areas use of payments.
export { minimumCharge } from './amounts.js';
export { attemptPayment } from './attempts.js';
export { createCustomer } from './customers.js';
export { cancelIntent, createIntent } from './intents.js';
export { createPaymentMethod, requirePaymentMethod } from './methods.js';
export { createRefund } from './refunds.js';
export { attachPaymentMethod } from './saved-methods.js';
export { attemptSetup, createSetupIntent } from './setup-intents.js';
