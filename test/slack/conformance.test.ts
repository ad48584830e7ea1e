import { expect, test } from 'vitest';
import { replay } from '../../conformance/replay/index.js';
import { compareShapes } from '../../conformance/replay/shapes.js';
import { settingsOf } from '../../conformance/settings.js';
import { sweep } from '../../conformance/sweep.js';
import slack from '../../connectors/slack/index.js';
import { cassette, exchange } from '../conformance/replay-support.js';

const call = (method, answer) => exchange(`GET https://slack.com/api/${method}`, undefined, 200, answer);

test('replay reproduces a credential that was refused with status 200', async () => {
  const refused = (error) => call('auth.test', { ok: false, error });
  const report = await replay(slack, [cassette('tokens', refused('not_authed'), refused('invalid_auth'))]);
  expect(report.cassettes).toMatchObject([{ result: 'passed' }]);
});

test('by shape, a refusal with status 200 is no answer, and parameters can name the records of the account', async () => {
  const info = call('conversations.info?channel=C404', { ok: true, channel: { name: 'news' } });
  const tapes = [{ ...cassette('info', info, call('pins.list', { ok: false, error: 'no' })), selfContained: false }];
  const settings = settingsOf();
  expect(await compareShapes(slack, tapes, settings)).toMatchObject({ exchanges: 1, answered: 0 });
  const named = { replay: { ...settings.replay, params: { channel: 'C000GENERAL' } } };
  expect(await compareShapes(slack, tapes, named)).toMatchObject({ answered: 1, fields: { same: 2, different: 0 } });
});

test('no method answers 500, and every success fits its schema', async () => {
  const results = await sweep(slack, { seed: 1, optionals: 0.7 });
  expect(results.filter(({ fault }) => fault)).toEqual([]);
  expect(results.filter(({ refusal }) => !refusal).length).toBeGreaterThan(100);
});
