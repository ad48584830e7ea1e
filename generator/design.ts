import { type ImportResult, importModel } from './import/index.js';
import { infer } from './infer/index.js';
import { type ConnectorOptions, findInputs, type Inputs, isShippedPin } from './inputs.js';
import type { Blueprint, Warning } from './model.js';
import { type Profile, readProfile } from './profile/index.js';
import { markVerified } from './verified.js';

export type { ConnectorOptions };

/** A blueprint, and where it came from. It does not depend on where it will be written. */
export interface Design {
  blueprint: Blueprint;
  warnings: Warning[];
  /** The sha256 of each source. */
  hashes: string[];
  /** The spec is the one that this package pins under the same name. */
  fromShippedPin: boolean;
}

const MANY_OPERATIONS = 5000;

/** Imports a connector's spec and infers its behaviour. */
export async function designConnector(name: string, options: ConnectorOptions = {}): Promise<Design> {
  const inputs = await findInputs(name, options);
  const profile = inputs.profile === undefined ? undefined : readProfile(inputs.profile);
  const { sources, baseDir, overlay } = inputs;
  const { progress } = options;
  progress?.(`Importing the spec of ${name}`);
  const imported = await importModel({ sources, baseDir, overlay, progress });
  const count = imported.model.operations.length;
  if (count > MANY_OPERATIONS) {
    progress?.(
      `${sources.map(({ from }) => from).join(', ')} has ${count} operations, so generating and the first start may ` +
        'take minutes. An overlay can remove the paths that you do not need.',
    );
  }
  return designFrom(name, imported, inputs, profile);
}

/** Infers the behaviour of a spec that is already imported. */
export function designFrom(
  name: string,
  { model, warnings, hashes }: ImportResult,
  { apiVersion, verified }: Pick<Inputs, 'apiVersion' | 'verified'>,
  profile?: Profile,
): Design {
  const inferred = infer(name, { ...model, apiVersion: apiVersion ?? model.apiVersion }, profile);
  const marked = verified === undefined ? undefined : markVerified(inferred, verified);
  return {
    blueprint: marked?.blueprint ?? inferred,
    warnings: [...warnings, ...(marked?.warnings ?? [])],
    hashes,
    fromShippedPin: isShippedPin(name, hashes),
  };
}
