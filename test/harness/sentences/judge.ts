import { check } from '../../../harness/assert/check.js';
import { busyWorlds } from './busy-worlds.js';
import { worlds as simpleWorlds } from './worlds.js';

export const worlds = { ...simpleWorlds, ...busyWorlds };
const made = new Map();

/** Each world is made once. */
export function worldNamed(name) {
  if (!made.has(name)) made.set(name, worlds[name]());
  return made.get(name);
}

/** Judges a statement as if it were the first that the world had heard. */
export async function judge(name, statement) {
  return check((await worldNamed(name)).evidence(), statement).verdict;
}
