// The script of a report's file.
import { packedRuns } from './packed-runs.js';
import { RunBrowser } from './run-browser.js';

document.addEventListener('click', async ({ target }) => {
  if (!(target instanceof HTMLElement) || target.dataset.copy === undefined) return;
  try {
    await navigator.clipboard.writeText(target.dataset.copy);
    target.textContent = 'Copied';
  } catch {
    // Without the clipboard, the reader copies the selection.
    getSelection()?.selectAllChildren(target.previousElementSibling ?? target);
  }
});

// Paper cannot unfold anything.
addEventListener('beforeprint', () => {
  const folded = [...document.querySelectorAll('details')].filter(({ open }) => !open);
  const unfold = (open: boolean): void => {
    for (const details of folded) details.open = open;
  };
  unfold(true);
  addEventListener('afterprint', () => unfold(false), { once: true });
});

void packedRuns().then((source) => new RunBrowser(source).start());
