import { currentStatuses } from '../repos/statuses.js';
import type { Records, Scene } from '../shared/types.js';
import { sameName } from '../shared/values.js';

/** Why a commit does not meet the required status checks, if it does not. */
export function unmetChecks(scene: Scene, rules: Records['branch_protections'], sha: string): string | undefined {
  const statuses = currentStatuses(scene, sha);
  for (const context of rules.required_contexts ?? []) {
    const state = statuses.find((status) => sameName(status.context, context))?.state ?? 'expected';
    if (state === 'success') continue;
    return `Required status check "${context}" is ${state === 'failure' || state === 'error' ? 'failing' : state}.`;
  }
  return undefined;
}
