// Plots are SVG with widths in percent, so they fit any screen while their text and dots keep their size.
import type { Rate } from '../../batch/result.js';
import { type Interval, moment, percent, range } from '../format.js';
import { type Html, html, type Tone } from './html.js';

export interface TrendPoint {
  readonly id: string;
  readonly startedAt: string;
  readonly agent: string;
  readonly passRate: Rate;
}

const at = (share: number): string => `${(Math.min(1, Math.max(0, share)) * 100).toFixed(2)}%`;

/** A dot on a scale from 0 to 100%, with its interval, and a mark for each gate's limit. */
export function intervalPlot(rate: Interval, tone: Tone = 'plain', limits: readonly number[] = []): Html {
  return html`<svg class="plot ${tone}" height="22" role="img" aria-label="${percent(rate.value)}, interval ${range(rate)}">
    <line class="track" x1="0" x2="100%" y1="11" y2="11"/>
    ${[0, 0.25, 0.5, 0.75, 1].map((x) => html`<line class="grid" x1="${at(x)}" x2="${at(x)}" y1="7" y2="15"/>`)}
    <line class="interval" x1="${at(rate.low)}" x2="${at(rate.high)}" y1="11" y2="11"/>
    ${limits.map((x) => html`<line class="limit" x1="${at(x)}" x2="${at(x)}" y1="0" y2="22"/>`)}
    <circle cx="${at(rate.value)}" cy="11" r="4.5"/>
  </svg>`;
}

/** Parts of a whole, side by side. */
export function barPlot(parts: readonly { count: number; tone: Tone }[], whole: number): Html {
  let before = 0;
  const bars = parts.map(({ count, tone }) => {
    before += count;
    return (
      count > 0 &&
      html`<rect class="${tone}" x="${at((before - count) / whole)}" width="${at(count / whole)}" height="8"/>`
    );
  });
  return html`<svg class="bar" height="8" aria-hidden="true">${bars}</svg>`;
}

/** @param points Oldest first. */
export function trendPlot(points: readonly TrendPoint[]): Html {
  const rates = points.map(({ id, agent, passRate }) => ({
    rate: passRate,
    title: `${id}: ${percent(passRate.value)} of ${passRate.of} runs, by ${agent}`,
  }));
  return ratesPlot('Pass rates', rates, [points[0] ? moment(points[0].startedAt) : '', 'This batch']);
}

/** @param ends What the first and the last point are called. */
export function ratesPlot(
  name: string,
  points: readonly { rate: Rate; title: string }[],
  ends: [string, string],
): Html {
  const x = (index: number): string => at((index + 0.5) / points.length);
  const y = (share: number): string => (150 - share * 130).toFixed(1);
  const marks = points.map(({ rate, title }, index) => {
    const earlier = points[index - 1]?.rate;
    const last = index === points.length - 1;
    return html`<g>
      <title>${title}</title>
      ${earlier && html`<line class="path" x1="${x(index - 1)}" x2="${x(index)}" y1="${y(earlier.value)}" y2="${y(rate.value)}"/>`}
      <line class="interval" x1="${x(index)}" x2="${x(index)}" y1="${y(rate.low)}" y2="${y(rate.high)}"/>
      <circle cx="${x(index)}" cy="${y(rate.value)}" r="${last ? 5 : 3.5}"/>
      ${(last || points.length <= 6) && html`<text class="value" x="${x(index)}" y="${y(rate.high)}" dy="-8">${percent(rate.value)}</text>`}
    </g>`;
  });
  const lines = [0, 0.5, 1].map(
    (share) => html`<line class="grid" x1="0" x2="100%" y1="${y(share)}" y2="${y(share)}"/>
      <text class="axis" x="-8" y="${y(share)}" dy="4">${percent(share)}</text>`,
  );
  const label = `${name}, oldest first: ${points.map(({ rate }) => percent(rate.value)).join(', ')}`;
  return html`<figure class="trend">
    <svg class="plot plain" height="158" role="img" aria-label="${label}">${lines}${marks}</svg>
    <figcaption><span>${ends[0]}</span><span>${ends[1]}</span></figcaption>
  </figure>`;
}
