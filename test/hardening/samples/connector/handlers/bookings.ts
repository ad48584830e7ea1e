import type { Handlers } from '../generated/index.js';

export const bookings: Handlers = {
  /** POST /bookings */
  createBooking: (call) => call.next(),
  /** GET /bookings/{id} */
  getBooking: (call) => call.next(),
};
