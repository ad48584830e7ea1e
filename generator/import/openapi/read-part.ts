import { child, type Document, type Node, textOf } from '../document.js';
import type { Part, PartOperation } from '../importer.js';
import { isScalar } from '../schema/repair-values.js';
import { SchemaReader } from '../schema/schema-reader.js';
import { readBody, readResponses } from './content.js';
import { endpointsOf } from './endpoints.js';
import { readParameters } from './parameters.js';
import type { Reading } from './reading.js';
import { readRoute, splitSelector } from './route.js';
import { readSecurity } from './security.js';
import { readServers } from './servers.js';

/** Reads `root`, an OpenAPI 3 object whose references all lead into `document`. */
export function readPart(document: Document, root: Node, namedSchemas: Node): Part {
  const schemas = new SchemaReader(document, document.follow(namedSchemas));
  const reading: Reading = { document, schemas };
  const endpoints = endpointsOf(document, root);
  const security = readSecurity(
    document,
    root,
    endpoints.map(({ operation }) => operation),
  );
  const hosts = new Set(readServers([root], document).hosts);

  const sharers = new Map<string, number>();
  for (const route of endpoints.map(({ method, path }) => `${method} ${splitSelector(path).plain}`)) {
    sharers.set(route, (sharers.get(route) ?? 0) + 1);
  }

  const operations = endpoints.map(({ path, method, item, operation }): PartOperation => {
    const servers = readServers([operation, item, root], document);
    for (const host of servers.hosts) hosts.add(host);
    const split = splitSelector(path);
    const when = (sharers.get(`${method} ${split.plain}`) ?? 0) > 1 ? split.when : undefined;
    const route = readRoute(servers.basePath, when ? split.plain : path, (message) =>
      document.warn(item.pointer, message),
    );
    const { operationId, deprecated, summary } = operation.value;
    const description = textOf(operation.value.description) ?? textOf(summary);
    return {
      id: isScalar(operationId) ? String(operationId) : '',
      where: document.locate(operation.pointer),
      method,
      route,
      ...(when && { when }),
      ...readParameters(route, item, operation, reading),
      ...readBody(operation, reading),
      ...readResponses(operation, reading),
      ...security.accessTo(operation),
      ...(deprecated === true && { deprecated }),
      ...(description && { description }),
    };
  });

  for (const scheme of security.schemes) {
    const [, host] =
      /^https?:\/\/([a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]+)(?:[:/]|$)/i.exec(
        ('tokenUrl' in scheme && scheme.tokenUrl) || '',
      ) ?? [];
    if (host && hosts.size > 0) hosts.add(host.toLowerCase());
  }

  const version = child(child(root, 'info'), 'version').value;
  return {
    name: document.name,
    apiVersion: isScalar(version) ? String(version) : '',
    hosts: [...hosts],
    components: schemas.components,
    operations,
    auth: security.schemes,
  };
}
