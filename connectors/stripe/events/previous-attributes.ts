type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The old values of what changed. An object lists only its changed keys, and a list is given whole. */
export function previousAttributes(before: object, after: object): Fields {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const changed = [...new Set([...was.keys(), ...is.keys()])].flatMap((key): [string, unknown][] => {
    const [old, current] = [was.get(key) ?? null, is.get(key) ?? null];
    if (old === current || JSON.stringify(old) === JSON.stringify(current)) return [];
    return [[key, isFields(old) && isFields(current) ? previousAttributes(old, current) : old]];
  });
  return Object.fromEntries(changed);
}

/** The object as it was before the change. */
export function restore(after: Fields, previous: Fields): Fields {
  const restored = Object.entries(previous).map(([key, old]) => {
    const current = Object.hasOwn(after, key) ? after[key] : undefined;
    return [key, isFields(old) && isFields(current) ? restore(current, old) : old];
  });
  return { ...after, ...Object.fromEntries(restored) };
}
