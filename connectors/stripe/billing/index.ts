import type { Area } from '../shared/area.js';

export const billing: Area = { handlers: [] };
