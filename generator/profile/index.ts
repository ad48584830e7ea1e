import { checkFile } from '../../runtime/files/check-file.js';
import { parseYamlFile, readYamlFile, type YamlFile } from '../../runtime/files/yaml-file.js';
import { PROFILE_VERSION, type ProfileData, profileShape } from './shape.js';

/** A `twin.yaml` of the right shape. `infer` checks it against the model. */
export interface Profile {
  readonly data: ProfileData;
  readonly locate: YamlFile['locate'];
}

export function readProfile(file: string): Profile {
  return profileOf(readYamlFile(file));
}

export function parseProfile(text: string, name: string): Profile {
  return profileOf(parseYamlFile(text, name));
}

function profileOf(file: YamlFile): Profile {
  return { data: checkFile(file, profileShape, PROFILE_VERSION), locate: file.locate };
}
