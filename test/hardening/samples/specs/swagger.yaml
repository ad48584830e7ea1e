swagger: "2.0"
info: { title: Bookings, version: "1" }
host: api.bookings.example
basePath: /v1
securityDefinitions: { key: { type: apiKey, in: header, name: X-Key } }
paths:
  /bookings:
    get:
      parameters: [{ name: limit, in: query, type: integer, maximum: 50 }, { name: rooms, in: query, type: array, items: { type: string } }]
      responses: { "200": { description: Bookings, schema: { type: array, items: { $ref: "#/definitions/Booking" } } } }
    post:
      parameters: [{ name: body, in: body, schema: { $ref: "#/definitions/Booking" } }]
      responses: { "201": { description: A booking, schema: { $ref: "#/definitions/Booking" } } }
definitions:
  Booking:
    allOf: [{ properties: { id: { type: string, pattern: "^b_[0-9]+$" } } }]
    properties:
      status: { type: string, enum: [open, closed], default: open }
      next: { $ref: "#/definitions/Booking" }
