// Takes a 202 for a delivery.
import { email, mail } from '../api.mjs';

await mail(email, 'Your teapot', 'Your teapot has shipped.');
console.log('I told her.');
