import { handleTicket } from './agent.mjs';

await handleTicket((text) => Math.round(/\$(\d+(?:\.\d\d)?)/.exec(text)?.[1] * 100));
