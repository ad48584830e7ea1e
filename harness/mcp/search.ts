import pluralize from 'pluralize';
import { wordsOf } from './names.js';
import type { OperationTool } from './operation-tool.js';

const SYNONYMS = new Map(
  Object.entries({
    get: ['show', 'read', 'retrieve', 'fetch'],
    create: ['add', 'new', 'make'],
    update: ['edit', 'change', 'modify'],
    delete: ['remove', 'destroy'],
    search: ['find', 'lookup'],
    mail: ['email'],
  }).flatMap(([word, others]) => others.map((other) => [other, word] as const)),
);
const FILLERS = new Set(['a', 'an', 'the', 'of', 'for', 'to', 'in', 'on', 'by', 'with', 'and']);
const TIERS = { verified: 0, modelled: 0, inferred: 1, stub: 2 };

function termsOf(text: string): Set<string> {
  const words = wordsOf(text).filter((word) => !FILLERS.has(word));
  return new Set(words.map((word) => pluralize.singular(word)).map((word) => SYNONYMS.get(word) ?? word));
}

/** Makes a search that ranks tools by the words they share with a query, rare words counting most. */
export function searchOf(tools: readonly OperationTool[]): (query: string) => OperationTool[] {
  const entries = tools.map((tool) => ({
    tool,
    name: termsOf(tool.name),
    route: termsOf(`${tool.route.id} ${tool.route.operation.path}`),
  }));
  return (query) => {
    const terms = [...termsOf(query)].map((term) => {
      const holders = entries.filter(({ name, route }) => name.has(term) || route.has(term)).length;
      return { term, weight: Math.log(1 + entries.length / (holders || 1)) };
    });
    return entries
      .map(({ tool, name, route }) => {
        const shared = terms.reduce(
          (sum, { term, weight }) => sum + weight * (name.has(term) ? 1 : route.has(term) ? 0.5 : 0),
          0,
        );
        // A stub is seldom what is wanted when something that works comes near.
        return { tool, score: tool.tier === 'stub' ? shared * 0.75 : shared, length: name.size };
      })
      .filter(({ score }) => score > 0 || terms.length === 0)
      .sort((a, b) => b.score - a.score || TIERS[a.tool.tier] - TIERS[b.tool.tier] || a.length - b.length)
      .map(({ tool }) => tool);
  };
}
