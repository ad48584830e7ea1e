export const resources = {
    bookings: { noun: 'booking', schema: 'Booking', id: { field: 'id', namedBy: 'server', format: 'integer' } },
};
