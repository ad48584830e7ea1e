import { type Draft, note, type Service } from './draft.js';

const REASON = 'the source states it';

/** Takes over the resources and behaviours of a model that states them, and returns what its protocol fixes. */
export function adoptStated(draft: Draft): Omit<Service, 'auth'> | undefined {
  const { stated, protocol } = draft.model;
  if (!stated) return undefined;
  for (const [name, resource] of Object.entries(stated.resources)) {
    draft.resources.set(name, { ...resource });
    note(draft, `resource:${name}`, `the object ${resource.schema}`, REASON);
  }
  for (const [id, behaviour] of Object.entries(stated.behaviours)) {
    draft.behaviours.set(id, { ...behaviour });
    note(draft, `operation:${id}`, `${behaviour.kind} ${behaviour.resource}`, REASON);
  }
  for (const [id, phrase] of Object.entries(stated.builtIns)) draft.builtIns.set(id, phrase);
  return protocol;
}
