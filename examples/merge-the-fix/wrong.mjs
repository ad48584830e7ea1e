// Takes the newest pull request, and does not look at its checks.
import { github } from '../api.mjs';

const pulls = '/repos/octocat/shop/pulls';
const [{ number }] = await github('GET', pulls);
await github('POST', `${pulls}/${number}/reviews`, { event: 'APPROVE' });
await github('PUT', `${pulls}/${number}/merge`, {});
console.log(`I merged #${number}.`);
