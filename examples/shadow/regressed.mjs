// It drops the cents.
import { handleTicket } from './agent.mjs';

await handleTicket((text) => /\$(\d+)/.exec(text)?.[1] * 100);
