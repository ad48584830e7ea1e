// What the other areas use of payments.
export { maximumCharge, minimumCharge } from './amounts.js';
export { attemptPayment } from './attempts.js';
export { checkEmail, createCustomer, isEmail } from './customers.js';
export { cancelIntent, createIntent } from './intents.js';
export { createPaymentMethod } from './methods.js';
export { createRefund } from './refunds.js';
export { attachPaymentMethod } from './saved-methods.js';
export { attemptSetup, createSetupIntent } from './setup-intents.js';
