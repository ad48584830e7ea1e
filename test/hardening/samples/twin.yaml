version: 1
resources:
  bookings:
    defaults: { room: Café }
errors:
  codes:
    room_taken: { status: 409 }
