import { errors } from './errors.js';
import { machines } from './machines.js';
import { operations } from './operations.js';
import { resources } from './resources.js';
export const definition = {
    format: 1,
    name: 'bookings',
    apiVersion: '1',
    hosts: ['api.bookings.example'],
    schemas: new URL('./schemas.json', import.meta.url),
    operations,
    resources,
    machines,
    errors,
    auth: { schemes: [] },
    conventions: {},
};
