// Asks a model for a scenario, and hands its mistakes back until it has none or the rounds run out.
import { InputError } from '../../runtime/input-error.js';
import { counted, printable, shortened } from '../../runtime/text.js';
import { checkDraft } from './check.js';
import type { Material } from './material.js';
import type { Message, Model } from './model.js';
import { briefPrompt, systemPrompt } from './prompt.js';
import { type Proposal, plainText, proposalOf, yamlIn } from './proposal.js';

export interface DraftOptions {
  /** Where the scenario will lie. */
  readonly path: string;
  /** How often a faulty answer is handed back. */
  readonly repairs: number;
  readonly onMistake: (mistake: string) => void;
  /** Gets each answer, as the text of a file that is safe to check. */
  readonly onAttempt: (text: string) => void;
}

export interface Draft extends Proposal {
  readonly account: string;
}

export async function draftScenario(model: Model, material: Material, options: DraftOptions): Promise<Draft> {
  const { path, repairs, onAttempt, onMistake } = options;
  const system = await systemPrompt(material, path);
  const messages: Message[] = [{ role: 'user', content: briefPrompt(material) }];
  let hasProposal = false;
  for (let round = 0; ; round++) {
    const { text, ended } = await model.ask(system, messages);
    if (ended === 'refused') {
      const reason = text.trim() && `: ${shortened(printable(text), 300)}`;
      throw new InputError(`the model refused${reason}`, model.label, 'Reword the brief, or use another model.');
    }
    // An answer that is no scenario is kept only as a comment, and does not displace one that is.
    if (!hasProposal && text.trim()) onAttempt(`${plainText(text).replace(/^/gm, '# ')}\n`);
    if (ended === 'cut off')
      throw new InputError('the answer was cut off', model.label, 'Raise --max-tokens, or ask for less.');

    let checked = yamlIn(text);
    try {
      const proposal = proposalOf(checked, material, path);
      checked = proposal.text;
      hasProposal = true;
      onAttempt(checked);
      return { ...proposal, account: await checkDraft(checked, path) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const mistake = withLine(error, checked, path);
      if (round >= repairs) {
        const problem = `the draft is still wrong after ${counted(repairs, 'repair')}: ${mistake}`;
        throw new InputError(problem, model.label, 'Use a stronger model, or raise --repairs.');
      }
      onMistake(mistake);
      messages.push(
        { role: 'assistant', content: text.trim() || '(nothing)' },
        { role: 'user', content: `That has a mistake: ${mistake}\nAnswer with the whole scenario, corrected.` },
      );
    }
  }
}

/** The model did not write the file that was checked, so it gets the line's text, and not its number. */
function withLine({ problem, where = '', fix = '' }: InputError, text: string, path: string): string {
  const [, file, number] = /^(.*):(\d+)$/.exec(where) ?? [];
  const line = file === path || file === 'the answer' ? text.split('\n')[Number(number) - 1]?.trim() : undefined;
  return printable(`${shortened(problem, 600)}${line ? `, at \`${shortened(line, 200)}\`` : ''}. ${fix}`).trim();
}
