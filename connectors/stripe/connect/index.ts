import type { Area } from '../shared/area.js';

export const connect: Area = { handlers: [] };
