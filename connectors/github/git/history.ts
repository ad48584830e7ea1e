import type { Scene } from '../shared/types.js';
import { commitOf, type Stored } from './objects.js';

/** A commit and all before it, by hash. The walk does not enter those that `stop` picks. */
export function ancestorsOf(scene: Scene, head: string | undefined, stop?: (sha: string) => boolean) {
  const seen = new Map<string, Stored<'commit'>>();
  const waiting = head ? [head] : [];
  for (let sha = waiting.pop(); sha !== undefined; sha = waiting.pop()) {
    if (seen.has(sha) || stop?.(sha)) continue;
    const commit = commitOf(scene, sha);
    seen.set(sha, commit);
    waiting.push(...commit.parents);
  }
  return seen;
}

export const oldestFirst = (commits: Iterable<Stored<'commit'>>): Stored<'commit'>[] =>
  [...commits].sort((a, b) => a.depth - b.depth || a.committer.seconds - b.committer.seconds);

export const contains = (scene: Scene, head: string, sha: string): boolean => ancestorsOf(scene, head).has(sha);

/** `base..head`, oldest first. */
export function commitsBetween(scene: Scene, base: string | undefined, head: string | undefined): Stored<'commit'>[] {
  const known = ancestorsOf(scene, base);
  return oldestFirst(ancestorsOf(scene, head, (sha) => known.has(sha)).values());
}

export function mergeBase(scene: Scene, a: string, b: string): string | undefined {
  const known = ancestorsOf(scene, a);
  return oldestFirst(ancestorsOf(scene, b).values()).findLast(({ sha }) => known.has(sha))?.sha;
}
