import { existsSync } from 'node:fs';
import { basename, dirname, join, parse as parsePath, relative, resolve } from 'node:path';
import type { ObjectLiteralExpression } from 'typescript';
import type { Blueprint } from '../../model.js';
import { atom, list } from '../doc.js';
import { quote } from '../literal.js';
import { byText, camelCase, claim, kebabCase, pascalCase } from '../names.js';
import { groupOperations, type OperationGroup } from '../operation-groups.js';
import { render } from '../render.js';
import { applyInsertions } from './apply-insertions.js';
import { importsIn, moduleOf } from './imports.js';
import { appendLines, type GroupImport, type Insertion, registerGroups } from './insertions.js';
import type { ConnectorFiles, FoundGroup, HandWritten } from './scan.js';
import { identifiersIn } from './syntax.js';

/** The language's reserved words, and the names that a connector's index uses. */
const RESERVED = new Set(
  `arguments await break case catch class connector const continue debugger default definition delete do else enum eval
  export exports extends false finally for function if implements import in instanceof interface let module new null
  package private protected public require return static super switch this throw true try typeof undefined var void
  while with yield`.split(/\s+/),
);

export interface ScaffoldTarget extends ConnectorFiles {
  handlersDir: string;
}

/** An exported group of handlers, and its file. */
interface Export {
  path: string;
  name: string;
}

/**
 * The hand-written files that are missing or lack a skeleton, by path, with the text that they should have.
 * @param base The connector that a new `index.ts` extends.
 */
export function scaffold(
  blueprint: Blueprint,
  existing: HandWritten,
  target: ScaffoldTarget,
  base?: string,
): Map<string, string> {
  const handled = new Set(existing.groups.flatMap((group) => group.handlers.map((handler) => handler.operation)));
  const files = new Map<string, string>();
  const insertions: Insertion[] = [];
  const added: Export[] = [];
  const stems = new Set(['index']);

  for (const { resource, operations } of groupOperations(blueprint.definition)) {
    if (blueprint.scaffold && (resource === undefined || !blueprint.scaffold.includes(resource))) continue;
    const stem = claim(kebabCase(resource ?? 'other') || 'resource', stems, '-');
    const name = variableFor(stem);
    const missing = operations.filter(({ id }) => !handled.has(id));
    if (missing.length === 0) continue;

    const lines = skeletonLines(missing);
    const home = homeOf(existing.groups, join(target.handlersDir, stem), name);
    if (home) {
      insertions.push(...appendLines(home.node, lines));
    } else {
      const path = freePath(target.handlersDir, stem, stems);
      files.set(path, render('handlers.ts', { name, lines, generated: generatedFrom(path, target) }));
      added.push({ path, name });
    }
  }

  if (existing.connector) insertions.push(...register(added, existing.connector, target));
  else files.set(target.indexFile, indexFile([...exportsOf(existing), ...added], target, base));
  for (const [file, text] of applyInsertions(insertions)) files.set(resolve(file.fileName), text);
  return files;
}

/** The index may still import a file that was deleted and is now written again. */
function register(added: Export[], connector: ObjectLiteralExpression, target: ScaffoldTarget): Insertion[] {
  const index = connector.getSourceFile();
  const imported = importsIn(index);
  const unknown = added.filter(({ path }) => !imported.includes(moduleOf(path)));
  return unknown.length > 0 ? registerGroups(connector, importsOf(unknown, target, identifiersIn(index))) : [];
}

function variableFor(stem: string): string {
  const name = camelCase(stem);
  if (!/^[a-z]/.test(name)) return `handlers${pascalCase(stem)}`;
  return RESERVED.has(name) ? `${name}Handlers` : name;
}

function skeletonLines(operations: OperationGroup['operations']): string[] {
  return render('skeletons.ts', { operations }).trimEnd().split('\n');
}

/** The group in the resource's own file, or else the one that kept its name when it was moved. */
function homeOf(groups: readonly FoundGroup[], pathWithoutEnding: string, name: string): FoundGroup | undefined {
  const inOwnFile = groups.filter((group) => {
    const { dir, name: stem } = parsePath(pathOf(group));
    return join(dir, stem) === pathWithoutEnding;
  });
  const isNamed = (group: FoundGroup): boolean => group.name === name;
  return inOwnFile.find(isNamed) ?? inOwnFile.find((group) => group.exported) ?? groups.find(isNamed) ?? inOwnFile[0];
}

/** A file of the wanted name may exist and hold something other than handlers. */
function freePath(folder: string, stem: string, stems: Set<string>): string {
  let free = stem;
  while (['.ts', '.js'].some((ending) => existsSync(join(folder, free + ending)))) free = claim(stem, stems, '-');
  return join(folder, `${free}.ts`);
}

function pathOf(group: FoundGroup): string {
  return resolve(group.node.getSourceFile().fileName);
}

function exportsOf({ groups }: HandWritten): Export[] {
  return groups.flatMap((group) => (group.exported && group.name ? [{ path: pathOf(group), name: group.name }] : []));
}

function indexFile(groups: Export[], target: ScaffoldTarget, base: string | undefined): string {
  const imports = importsOf(groups, target, new Set(RESERVED));
  const handlers = list(
    imports.map(({ local }) => atom(local)),
    { packed: false },
  );
  return render('connector.ts', { imports, handlers, base, generated: generatedFrom(target.indexFile, target) });
}

function importsOf(groups: Export[], target: ScaffoldTarget, taken: Set<string>): GroupImport[] {
  const imports = groups.map(({ path, name }) => {
    const local = claim(name, taken);
    const from = specifier(target.indexFile, path);
    return {
      local,
      from,
      statement: `import { ${local === name ? name : `${name} as ${local}`} } from ${quote(from)};`,
    };
  });
  return imports.sort((a, b) => byText(a.from, b.from));
}

function generatedFrom(path: string, target: ScaffoldTarget): string {
  return specifier(path, join(target.generatedDir, 'index.ts'));
}

function specifier(from: string, to: string): string {
  const folder = relative(dirname(from), dirname(to)).replaceAll('\\', '/');
  const path = `${folder && `${folder}/`}${basename(to).replace(/ts$/, 'js')}`;
  return path.startsWith('../') ? path : `./${path}`;
}
