import { importModel } from './import/index.js';
import { infer } from './infer/index.js';
import { type ConnectorOptions, findInputs, isShippedPin } from './inputs.js';
import type { Blueprint, Warning } from './model.js';
import { readProfile } from './profile/index.js';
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

/** Imports a connector's spec and infers its behaviour. */
export async function designConnector(name: string, options: ConnectorOptions = {}): Promise<Design> {
  const { sources, baseDir, overlay, apiVersion, ...files } = await findInputs(name, options);
  const profile = files.profile === undefined ? undefined : readProfile(files.profile);
  const { progress } = options;
  progress?.(`Importing the spec of ${name}`);
  const { model, warnings, hashes } = await importModel({ sources, baseDir, overlay, progress });

  const inferred = infer(name, { ...model, apiVersion: apiVersion ?? model.apiVersion }, profile);
  const marked = files.verified === undefined ? undefined : markVerified(inferred, files.verified);
  return {
    blueprint: marked?.blueprint ?? inferred,
    warnings: [...warnings, ...(marked?.warnings ?? [])],
    hashes,
    fromShippedPin: isShippedPin(name, hashes),
  };
}
