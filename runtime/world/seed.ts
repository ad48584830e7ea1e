import type { Records } from '../behaviour/records.js';
import { InputError } from '../input-error.js';
import { type Fields, isFields, own } from '../json.js';
import { Reply } from '../reply.js';
import { fit } from '../schema/fit.js';
import { variantsOf } from '../schema/schema.js';
import { Problem, validate } from '../schema/validate.js';
import type { Session } from '../session.js';
import { suggest } from '../suggest.js';
import type { WorldState } from './state.js';

/** Says where a part of the seed data is: a file and line, or the path itself. */
export type Locate = (path: readonly (string | number)[]) => string;

/** The key under which a record names the parents that its own fields do not. */
const PARENTS = '_parents';

/** Stores records by service and resource, all or none, as part of the state that the world starts from. */
export function seedWorld(world: WorldState, data: unknown, locate: Locate): Record<string, Record<string, Fields[]>> {
  const seeded: Record<string, Record<string, Fields[]>> = {};
  const { changes } = world.store.transaction(() => {
    for (const [name, resources] of entriesOf(data, [], locate)) {
      const service = world.services.get(name);
      if (!service) {
        throw new InputError(
          `this world has no service "${name}"`,
          locate([name]),
          suggest(name, world.services.keys()),
        );
      }
      const session = world.session(service);
      seeded[name] = Object.fromEntries(
        entriesOf(resources, [name], locate).map(([resource, list]) => [
          resource,
          seedResource(session, resource, list, (path) => locate([name, resource, ...path])),
        ]),
      );
    }
  });

  for (const { table, key, after } of changes) world.baseline.write(table, key, after);
  const { rows, draws } = world.store.counters;
  Object.assign(world.baseline.counters, { rows, draws });
  return seeded;
}

function entriesOf(value: unknown, path: string[], locate: Locate): [string, unknown][] {
  if (isFields(value)) return Object.entries(value);
  throw new InputError(
    'expected a map',
    locate(path),
    'Seed data is lists of records, by service and then by resource.',
  );
}

function seedResource(session: Session, name: string, list: unknown, locate: Locate): Fields[] {
  const { resources } = session.service.definition;
  if (!own(resources, name)) {
    throw new InputError(`there is no resource "${name}"`, locate([]), suggest(name, Object.keys(resources)));
  }
  if (!Array.isArray(list)) throw new InputError('expected a list of records', locate([]), 'Put the record in a list.');
  const records = session.collection(name);
  return list.map((fields, index) => seedRecord(records, fields, (path) => locate([index, ...path])));
}

function seedRecord(records: Records, given: unknown, locate: Locate): Fields {
  if (!isFields(given)) throw new InputError('expected a record', locate([]), 'A record is a map of fields.');
  // The copy keeps the caller's objects from being frozen, and spells dates as JSON does.
  const { [PARENTS]: parents = {}, ...fields } = JSON.parse(JSON.stringify(given)) as Fields;
  const parentIds = entriesOf(parents, [PARENTS], locate).map(([name, id]) => [name, String(id)] as const);

  const checked = checkedFields(records, fields, locate);
  try {
    const scope = { fields: {}, hidden: Object.fromEntries(parentIds) };
    return records.insert(records.build(checked), scope, parentIds.map(([, id]) => id).join('/')).value;
  } catch (thrown) {
    if (!(thrown instanceof Reply)) throw thrown;
    throw new InputError(
      `the id ${records.idOf(checked)} is taken`,
      locate([]),
      'Give each record its own id, or none.',
    );
  }
}

function checkedFields(records: Records, fields: Fields, locate: Locate): Fields {
  const origin = records.session.blanks(records.idOf(fields));
  const { components } = origin;
  const fitted = fit(
    fields,
    records.schema,
    {},
    {
      origin,
      dropped: (path, value, field) => {
        if (field) {
          const problem = validate(value, field, { components });
          const reason = problem instanceof Problem ? problem.reason : 'does not fit its schema';
          throw new InputError(`${path.join('.')} ${reason}`, locate(path), 'Correct that value.');
        }
        const siblings = variantsOf(records.schema, components).flatMap(({ properties = {} }) =>
          Object.keys(properties),
        );
        const fix = path.length === 1 ? suggest(String(path[0]), siblings) : 'Correct its spelling, or remove it.';
        throw new InputError(`${records.name} have no field "${path.join('.')}"`, locate(path), fix);
      },
    },
  );
  return fitted as Fields;
}
