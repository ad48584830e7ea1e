import type { Area } from '../shared/area.js';

export const payments: Area = { handlers: [] };
