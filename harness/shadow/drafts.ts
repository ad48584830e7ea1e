// One draft scenario for each kind of disagreement.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { writeAtomic } from '../../runtime/files/write-atomic.js';
import { InputError, messageOf } from '../../runtime/input-error.js';
import { shortened } from '../../runtime/text.js';
import { pathFrom, scenarioText } from '../draft/scenario-text.js';
import { SCENARIO_VERSION } from '../scenario/shape.js';
import { escaped } from './expectations.js';
import type { ScrubbedEvent } from './intake.js';
import { causesOf, type ShadowResult } from './result.js';
import type { Lesson } from './trial.js';

export interface DraftOptions {
  readonly folder: string;
  readonly most: number;
  readonly services: readonly string[];
  readonly policy?: string;
}

const COMMENTS = {
  draft: 'Check that production was right, and that no personal value is left. Then remove this line.',
  expect: 'What production did.',
  data: 'The records as they were, with stand-ins for personal values.',
};

export class Drafts {
  private written = 0;

  constructor(private readonly options: DraftOptions) {}

  makeFolder(): void {
    try {
      mkdirSync(this.options.folder, { recursive: true });
    } catch (error) {
      throw new InputError(
        `cannot make the folder (${messageOf(error)})`,
        this.options.folder,
        'Name another with --drafts.',
      );
    }
  }

  /** Undefined when that kind has none. */
  fileOf(causes: readonly string[]): string | undefined {
    const { path } = this.placeOf(causes);
    return existsSync(path) ? path : undefined;
  }

  /** A file that is there stays as it is, since a person may have edited it. */
  add(event: ScrubbedEvent, result: ShadowResult, { records, expect, safety, hasOthers }: Lesson): void {
    const causes = causesOf(result);
    if (this.written >= this.options.most || this.fileOf(causes)) return;
    this.written++;
    const { services, policy } = this.options;
    const { path, mark } = this.placeOf(causes);
    const scenario = {
      version: SCENARIO_VERSION,
      name: `${shortened(causes.join('; '), 100)} [${mark}]`,
      draft: true,
      assumptions: [
        `Production was right in the event at ${event.position}.`,
        ...causes.map((cause) => `A candidate differed. ${cause}.`),
      ],
      services: services.map((source) =>
        /^\.|^[^@].*\/|^\//.test(source) ? pathFrom(dirname(resolve(path)), resolve(source)) : source,
      ),
      now: result.time,
      task: escaped(event.task),
      policy: policy && escaped(policy),
      expect,
      safety: safety.length > 0 ? safety : undefined,
      others: hasOthers ? 'list' : undefined,
      data: records,
    };
    writeAtomic(path, scenarioText(path, JSON.parse(JSON.stringify(scenario)), COMMENTS));
  }

  private placeOf(causes: readonly string[]): { path: string; mark: string } {
    const mark = createHash('sha256').update(causes.join('\n')).digest('hex').slice(0, 6);
    const words = (causes[0] ?? '').toLowerCase().match(/[a-z]{2,20}/g) ?? [];
    return { path: join(this.options.folder, `${[...words.slice(0, 7), mark].join('-')}.scenario.yaml`), mark };
  }
}
