// What other areas may call.
export { checkQuantity } from './checks.js';
export { finalizeInvoice, payInvoice } from './invoices/collection.js';
export { createInvoice } from './invoices/drafts.js';
export { createInvoiceItem } from './invoices/items.js';
export { attachPaidIntent } from './invoices/payments.js';
export { previewInvoice } from './invoices/preview.js';
export { cancelSubscription } from './subscriptions/cancel.js';
export { createSubscription } from './subscriptions/create.js';
export { trialEndOf } from './subscriptions/settings.js';
export { liveSubscriptions } from './subscriptions/status.js';
export { updateSubscription } from './subscriptions/update.js';
