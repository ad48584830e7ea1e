import { writeFileSync } from 'node:fs';
import type { Node } from 'typescript';
import { scanConnector } from '../emit/handlers/scan.js';
import { readExactly } from '../emit/handlers/source-files.js';
import { nameOf } from '../emit/handlers/syntax.js';
import type { Layout } from '../layout.js';

export interface Pruned {
  operations: string[];
  /** The new text of each file that lost a skeleton. */
  files: Map<string, string>;
}

/** Removes the skeletons of operations that are gone. They hold no rule, and would only fail to compile. */
export function pruneSkeletons(layout: Layout, operations: ReadonlySet<string>): Pruned {
  const gone = scanConnector(layout, operations).groups.flatMap(({ node, handlers }) =>
    handlers
      .filter(({ operation, skeleton }) => skeleton && !operations.has(operation))
      .flatMap(({ operation }) => {
        const member = node.properties.find((property) => nameOf(property) === operation);
        return member ? [{ operation, member }] : [];
      }),
  );
  const files = new Map<string, string>();
  for (const { member } of gone.toSorted((a, b) => b.member.pos - a.member.pos)) {
    const path = member.getSourceFile().fileName;
    files.set(path, withoutMember(files.get(path) ?? readExactly(path), member));
  }
  for (const [path, text] of files) writeFileSync(path, text);
  return { operations: gone.map(({ operation }) => operation), files };
}

/** Takes the member, its comma and the generated comment above it. Any other comment stays. */
function withoutMember(text: string, member: Node): string {
  const trivia = text.slice(member.pos, member.getStart()).replace(/\/\*\* [A-Z]+ \/[^\n]*\*\/\s*$/, '');
  const rest = text.slice(member.end).replace(/^\s*,/, '');
  return text.slice(0, member.pos) + (/^\r?\n/.test(rest) ? trivia.trimEnd() : trivia) + rest;
}
