openapi: 3.0.3
info: { title: Bookings, version: "1" }
servers: [{ url: "https://api.bookings.example" }]
paths:
  /bookings:
    post:
      operationId: createBooking
      requestBody:
        content: &booking
          application/json:
            schema: { $ref: "#/components/schemas/Booking" }
      responses:
        "201": &gives { description: The booking, content: *booking }
  /bookings/{id}:
    get:
      operationId: getBooking
      parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
      responses:
        "200": *gives
components:
  schemas:
    Booking:
      type: object
      required: [room, night]
      properties:
        id: { type: integer, readOnly: true }
        room: { type: string }
        night: { type: string, format: date }
