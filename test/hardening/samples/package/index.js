import { definition } from './generated/index.js';
import { bookings } from './handlers/bookings.js';
const connector = {
    definition,
    handlers: [bookings],
};
export default connector;
