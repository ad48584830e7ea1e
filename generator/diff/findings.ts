import { type Direction, type Finding, type Place, SEVERITIES, type SpecChange } from './drift.js';
import { reachOf, type Site } from './reach.js';

interface Entry {
  finding: Finding;
  place: Place;
  sites: Set<Site>;
  directions: Set<Direction>;
}

/** Holds each change once, however many ways lead to it, at the gravest severity that any of them gave. */
export class Findings {
  private readonly entries = new Map<string, Entry>();

  add(finding: Finding, place: Place, site?: Site, direction?: Direction): void {
    const key = JSON.stringify([place.schema, place.operation, place.part, place.field, finding.kind, finding.detail]);
    const entry = this.entries.get(key) ?? { finding, place, sites: new Set(), directions: new Set() };
    this.entries.set(key, entry);
    if (rankOf(finding) < rankOf(entry.finding)) entry.finding = finding;
    if (site) entry.sites.add(site);
    if (direction) entry.directions.add(direction);
  }

  changes(resourceOf: (operation: string | undefined) => string): SpecChange[] {
    return [...this.entries.values()]
      .sort((a, b) => rankOf(a.finding) - rankOf(b.finding))
      .map(({ finding, place, sites, directions }) => {
        const reach = reachOf(sites);
        const resource = resourceOf(reach.operations[0]);
        return { ...finding, ...place, directions: [...directions].sort(), ...reach, resource };
      });
  }
}

function rankOf({ severity }: Finding): number {
  return SEVERITIES.indexOf(severity);
}
