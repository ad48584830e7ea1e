export const bookings = {
    /** POST /bookings */
    createBooking: (call) => call.next(),
    /** GET /bookings/{id} */
    getBooking: (call) => call.next(),
};
