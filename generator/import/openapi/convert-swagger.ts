import converter from 'swagger2openapi';
import { InputError, messageOf } from '../../../runtime/input-error.js';
import { type Fields, isFields, put } from '../../../runtime/json.js';
import { child, children, type Document, type Node } from '../document.js';
import { isScalar } from '../schema/repair-values.js';
import { endpointsOf } from './endpoints.js';

const SHELVED = 'x-shelved';

/**
 * Turns the operations of a Swagger 2 document into OpenAPI 3. The converter rewrites schemas and references with
 * losses, so it sees neither: the result holds the original schemas, whose `$ref`s still lead into `document`.
 */
export async function convertSwagger(document: Document): Promise<Node> {
  const shelf: unknown[] = [];
  const shelve = (schema: unknown): Fields => ({ [SHELVED]: shelf.push(schema) - 1 });
  const outline = JSON.parse(JSON.stringify(outlineOf(document, shelve)), (key, value) =>
    key === '$ref' || key.startsWith('x-ms-') ? undefined : value,
  );
  try {
    const { openapi } = await converter.convertObj(outline, { patch: true, warnOnly: true, resolveInternal: true });
    const restore = (_key: string, value: unknown): unknown =>
      isFields(value) && typeof value[SHELVED] === 'number' ? shelf[value[SHELVED]] : value;
    return { value: JSON.parse(JSON.stringify(openapi), restore), pointer: '#' };
  } catch (error) {
    const problem = `this is not valid Swagger 2 (${messageOf(error)})`;
    throw new InputError(problem, document.name, 'Check it with a Swagger validator, or convert it to OpenAPI 3.');
  }
}

type Shelve = (schema: unknown) => Fields;

function outlineOf(document: Document, shelve: Shelve): Fields {
  const root = document.follow(document.root);
  const paths: Record<string, Fields> = {};
  for (const { path, method, item, operation } of endpointsOf(document, root)) {
    const { operationId, summary, description, deprecated, security, consumes, produces } = operation.value;
    const outline = {
      ...{ operationId, summary, description, deprecated, security, consumes, produces },
      parameters: parametersOf([item, operation], document, shelve),
      responses: responsesOf(operation, document, shelve),
    };
    put(paths, path, { ...paths[path], [method.toLowerCase()]: outline });
  }
  const { host, basePath, consumes, produces, security } = root.value;
  const schemes = children(document.follow(child(root, 'securityDefinitions')));
  const securityDefinitions = Object.fromEntries(schemes.map(([name, node]) => [name, document.follow(node).value]));
  const info = { title: '', version: String(child(child(root, 'info'), 'version').value ?? '') };
  return { swagger: '2.0', info, host, basePath, consumes, produces, security, securityDefinitions, paths };
}

function parametersOf(owners: readonly Node[], document: Document, shelve: Shelve): Fields[] {
  const parameters = new Map<string, Fields>();
  for (const [, node] of owners.flatMap((owner) => children(child(owner, 'parameters')))) {
    const { value } = document.follow(node);
    const name = isScalar(value.name) ? String(value.name) : '';
    parameters.set(value.in === 'body' ? 'body' : `${value.in} ${name}`, {
      ...value,
      name,
      schema: value.schema === undefined ? undefined : shelve(value.schema),
      items: value.items === undefined ? undefined : shelve(value.items),
    });
  }
  return [...parameters.values()];
}

function responsesOf(operation: Node, document: Document, shelve: Shelve): Fields {
  const responses = children(document.follow(child(operation, 'responses'))).filter(([key]) => !key.startsWith('x-'));
  return Object.fromEntries(
    responses.map(([status, node]) => {
      const { schema } = document.follow(node).value;
      return [status, { description: '', schema: schema === undefined ? undefined : shelve(schema) }];
    }),
  );
}
