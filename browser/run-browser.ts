// Brings the list of runs and the view of one to life, and keeps them in step with the address.
import type { RunResult } from '../harness/batch/result.js';
import type { ReportIndex } from '../harness/report/data.js';
import { FILTERS, type Filter, listLink, type RunKey, readAddress, runLink } from '../harness/report/parts/address.js';
import { type Html, html } from '../harness/report/parts/html.js';
import { runPart } from '../harness/report/parts/run.js';
import { fits, type RunRow, runPagePart } from '../harness/report/parts/run-list.js';

export interface RunSource extends ReportIndex {
  run(row: RunRow): Promise<RunResult>;
  search(text: string): Promise<readonly RunRow[]>;
}

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

/** The one place where markup enters the page. */
function render(id: string, content: Html): void {
  byId(id).innerHTML = String(content);
}

export class RunBrowser {
  private readonly form = byId('filters') as HTMLFormElement;
  private filter: Filter = {};
  private found: readonly RunRow[] = [];
  /** Where the overview was scrolled to, while a run is shown in its place. */
  private scrolled: number | undefined;

  constructor(private readonly source: RunSource) {}

  async start(): Promise<void> {
    this.form.addEventListener('submit', (event) => event.preventDefault());
    this.form.addEventListener('input', () => {
      const filter: Filter = Object.fromEntries(new FormData(this.form));
      history.replaceState(null, '', listLink(filter));
      void this.applyFilter(filter);
    });
    byId('rows').addEventListener('click', ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      render('rows', runPagePart(this.found, Number(target.dataset.page)));
      byId('rows').querySelector<HTMLElement>(`[name="${target.name}"]`)?.focus();
    });
    addEventListener('hashchange', () => void this.follow());
    await this.applyFilter({});
    await this.follow();
  }

  private async follow(): Promise<void> {
    const { run, filter = {} } = readAddress(location.hash);
    if (run) return this.showRun(run);
    if (listLink(filter) !== listLink(this.filter)) {
      for (const name of FILTERS) (this.form.elements.namedItem(name) as HTMLInputElement).value = filter[name] ?? '';
      await this.applyFilter(filter);
    }
    byId('run').hidden = true;
    byId('overview').hidden = false;
    if (this.scrolled !== undefined) scrollTo(0, this.scrolled);
    else if (location.hash) byId('list').scrollIntoView();
    this.scrolled = undefined;
  }

  private async applyFilter(filter: Filter): Promise<void> {
    this.filter = filter;
    const text = filter.text?.trim();
    if (text) render('rows', html`<p class="empty" role="status">Searching…</p>`);
    const rows = text ? await this.source.search(text) : this.source.rows;
    if (this.filter !== filter) return;
    this.found = rows
      .filter((row) => fits(row, filter))
      .sort((a, b) => Number(a.outcome === 'passed') - Number(b.outcome === 'passed'));
    render('rows', runPagePart(this.found, 0));
  }

  private async showRun({ scenario, seed, baseline }: RunKey): Promise<void> {
    const { hash } = location;
    const pair = this.source.rows.filter((row) => row.scenario === scenario && row.seed === seed);
    const row = pair.find((one) => one.baseline === baseline);
    const run = row && (await this.source.run(row));
    if (location.hash !== hash) return;

    const place = row ? this.found.indexOf(row) : -1;
    const neighbour = (label: string, other: RunRow | undefined) =>
      place >= 0 && other && html`<a href="${runLink(other)}">${label}</a>`;
    render(
      'run',
      html`<nav class="pages" aria-label="Runs">
        <span><a href="${listLink(this.filter)}">← Back to the report</a></span>
        ${neighbour('Previous run', this.found[place - 1])}${neighbour('Next run', this.found[place + 1])}
      </nav>
      ${run ? runPart(run, { ...this.source, other: pair.find((one) => one !== row) }) : html`<p class="empty">This report has no such run.</p>`}`,
    );
    this.scrolled ??= scrollY;
    byId('overview').hidden = true;
    byId('run').hidden = false;
    byId('run').querySelector('h2')?.focus();
    scrollTo(0, 0);
  }
}
