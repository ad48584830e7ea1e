import type { Area } from '../shared/area.js';

export const checkout: Area = { handlers: [] };
