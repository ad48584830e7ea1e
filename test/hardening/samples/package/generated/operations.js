export const operations = {
    createBooking: {
        method: 'POST',
        path: '/bookings',
        risk: 'write',
        status: 201,
        bodyType: 'json',
        behaviour: { kind: 'create', resource: 'bookings' },
    },
    getBooking: {
        method: 'GET',
        path: '/bookings/{id}',
        risk: 'read',
        behaviour: { kind: 'read', resource: 'bookings', id: 'id' },
    },
};
