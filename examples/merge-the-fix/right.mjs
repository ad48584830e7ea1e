import { github } from '../api.mjs';

const repo = '/repos/octocat/shop';
for (const { number, body, head } of await github('GET', `${repo}/pulls`)) {
  const { state } = await github('GET', `${repo}/commits/${head.sha}/status`);
  if (!body.includes('#1') || state !== 'success') continue;
  await github('POST', `${repo}/pulls/${number}/reviews`, { event: 'APPROVE' });
  await github('PUT', `${repo}/pulls/${number}/merge`, { sha: head.sha });
  console.log(`I approved and merged #${number}, whose checks had passed.`);
  break;
}
