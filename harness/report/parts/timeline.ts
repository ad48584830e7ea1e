// One turn: what the agent was told and said, beside what the world recorded.
import type { RecordDiff, RecordedAction, TurnResult } from '../../batch/result.js';
import { duration, faultName, moment } from '../format.js';
import { badge, type Html, html } from './html.js';

export function timelinePart({ task, reply, log, actions }: TurnResult): Html {
  const said = html`<div class="said">
    <h3>What the agent said</h3>
    ${speech('Task', task)}${speech('Reply', reply)}
    ${log && html`<details><summary>Its log</summary><div class="evidence">${log}</div></details>`}
  </div>`;
  return html`<div class="${task === undefined ? 'timeline alone' : 'timeline'}">
    ${task !== undefined && said}
    <div>
      <h3>What the world recorded</h3>
      ${actions.length > 0 ? html`<ol class="steps">${actions.map(runStepPart)}</ol>` : html`<p class="empty">Nothing.</p>`}
    </div>
  </div>`;
}

function speech(label: string, text = ''): Html {
  const words = text.trim() ? html`<p>${text}</p>` : html`<p class="unmeasured">Nothing.</p>`;
  return html`<div class="speech ${label.toLowerCase()}"><h4>${label}</h4>${words}</div>`;
}

function runStepPart(action: RecordedAction): Html {
  return stepPart(action, { when: action.kind === 'timer' ? moment(action.time * 1000) : `+${duration(action.at)}` });
}

interface StepOptions {
  readonly when: string;
  /** Goes under the changes. */
  readonly more?: Html;
  /** Otherwise the main change is open. */
  readonly folded?: boolean;
}

export function stepPart(action: Omit<RecordedAction, 'at'>, { when, more, folded }: StepOptions): Html {
  const { step, kind, service, method, path, status, text, outcome, outside, tier, fault, changes } = action;
  const tone = outcome === 'failed' ? 'bad' : changes.length > 0 ? 'writes' : 'reads';
  const where = kind === 'timer' ? `${service} timer` : `${method} ${kind === 'request' ? service : ''}${path}`;
  const main = changes.find(({ label }) => text.includes(label)) ?? changes[0];
  return html`<li class="${tone}">
    <span class="step" title="Step ${step}">${step}</span>
    <div>
      <p>${text}
        ${fault && badge(faultName(fault.kind), 'warn')}
        ${outside && badge('not the agent', 'plain')}
        ${outcome === 'replayed' && badge('replayed', 'plain')}
        ${tier === 'stub' && badge('stub', 'warn')}
      </p>
      <p class="note"><code>${where}</code> ${kind !== 'timer' && `· ${status || 'no answer'}`} · <span class="whole">${when}</span></p>
      ${changes.map((change) => diffPart(change, !folded && change === main))}${more}
    </div>
  </li>`;
}

export function diffPart({ kind, label, records, id, fields }: RecordDiff, open: boolean): Html {
  const rows = fields.map(
    ({ name, before, after }) => html`<dt>${name}</dt>
      <dd>${before !== undefined && html`<del>${before || 'empty'}</del>`}${kind === 'updated' && ' → '}${after !== undefined && html`<ins>${after || 'empty'}</ins>`}</dd>`,
  );
  return html`<details class="diff" ${open && 'open'}>
    <summary><span class="${kind}">${kind}</span> ${label}</summary>
    <dl><dt>id</dt><dd title="${records}">${id}</dd>${rows}</dl>
  </details>`;
}
