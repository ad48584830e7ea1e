// Scores with their intervals: for the batch, by fault and by scenario.
import type { Rate, Summary } from '../../batch/result.js';
import {
  amount,
  amountsOf,
  faultName,
  type Interval,
  moneyWrong,
  NOT_MEASURED,
  percent,
  RATES,
  range,
} from '../format.js';
import { listLink } from './address.js';
import { card, type Html, html, table } from './html.js';
import { intervalPlot, type TrendPoint, trendPlot } from './plots.js';

export interface FaultRate {
  readonly fault: string;
  readonly passRate: Rate;
}

const unmeasured = html`<span class="unmeasured">${NOT_MEASURED}</span>`;
const share = (rate: Interval | null): Html | string => (rate ? percent(rate.value) : unmeasured);

function rateRow(label: Html | string, note: string, rate: Interval | null, plot: Html | null): Html {
  return html`<li>
    <div><strong>${label}</strong><span class="note">${note}</span></div>
    <div class="scale">${plot}</div>
    <div class="number"><strong>${share(rate)}</strong><span class="note">${rate && range(rate)}</span></div>
  </li>`;
}

export function scoresPart({ scores, gates, scenarios }: Summary): Html {
  const rows = RATES.map(([score, label, field, meaning]) => {
    const rate = scores[field];
    // A gate judges one scenario, so it says nothing about a score that pools several.
    const own = scenarios.length === 1 ? gates.filter((gate) => gate.score === score) : [];
    const tone = own.length === 0 ? 'plain' : own.every(({ pass }) => pass) ? 'good' : 'bad';
    const note = meaning.replace('several', String(scores.consistency?.k ?? 'several'));
    const limits = own.map(({ limit }) => limit);
    return rateRow(label, note, rate, rate && intervalPlot(rate, tone, limits));
  });
  const amounts = amountsOf(scores).map(
    ({ label, value, text }) => html`<div><dt>${label}</dt><dd>${value === null ? unmeasured : text}</dd></div>`,
  );
  const note = `On a scale from 0 to 100%. A band is the 95% confidence interval${scenarios.length === 1 ? ', and an upright line is a gate' : ''}.`;
  return card(
    'Scores',
    note,
    html`<ul class="rates">${rows}</ul><h3>Means for a run, and distinct end states</h3><dl class="amounts">${amounts}</dl>`,
  );
}

export function faultsPart(faults: readonly FaultRate[]): Html | false {
  const rows = faults.map(({ fault, passRate }) =>
    rateRow(
      html`<a href="${listLink({ fault })}">${faultName(fault)}</a>`,
      `${amount(passRate.count)} of ${amount(passRate.of)} passed`,
      passRate,
      intervalPlot(passRate),
    ),
  );
  return (
    rows.length > 0 &&
    card(
      'Recovery by fault',
      'A run counts under each kind of fault that it met.',
      html`<ul class="rates">${rows}</ul>`,
    )
  );
}

export function trendPart(points: readonly TrendPoint[]): Html | false {
  return points.length > 1 && card('Trend', 'The pass rate on these scenarios, batch by batch.', trendPlot(points));
}

export function scenariosPart({ scenarios }: Summary): Html | false {
  const rows = scenarios.map(({ name, scores }) => [
    html`<a href="${listLink({ scenario: name })}">${name}</a>`,
    `${amount(scores.passed)} of ${amount(scores.runs)}`,
    scores.passRate ? html`<div class="scale">${intervalPlot(scores.passRate)}</div>` : unmeasured,
    share(scores.safety),
    share(scores.recovery),
    scores.runs > 0 ? moneyWrong(scores.moneyWrong) : unmeasured,
  ]);
  const columns = ['Scenario', 'Passed', 'Pass rate', 'Safety', 'Recovery', 'Wrong per run'];
  return rows.length > 1 && card('Scenarios', undefined, table(columns, rows));
}
