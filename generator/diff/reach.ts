// Which operations lead to a change. The comparison records who uses what, and this walks it backwards.

/** An operation, or a pair of shapes that was compared once for all its users. */
export interface Site {
  operation?: string;
  /** An `indirect` use is an id that may be expanded into the record, or the content of an error. */
  users: { site: Site; indirect: boolean }[];
}

export interface Reach {
  operations: string[];
  indirect: number;
}

/** In a connected API everything leads everywhere, so only the operations with the fewest indirect steps are named. */
export function reachOf(sites: Iterable<Site>): Reach {
  const seen = new Set<Site>();
  const rounds: string[][] = [];
  for (let round = [...sites]; round.length > 0; ) {
    const next: Site[] = [];
    const operations: string[] = [];
    for (const site of round) {
      if (seen.has(site)) continue;
      seen.add(site);
      if (site.operation !== undefined) operations.push(site.operation);
      for (const user of site.users) (user.indirect ? next : round).push(user.site);
    }
    if (operations.length > 0) rounds.push(operations);
    round = next;
  }
  const [operations = [], ...further] = rounds;
  return { operations, indirect: further.flat().length };
}
