import { expect as jestExpect } from '@jest/globals';
import { mockworld } from 'twinsmith';
import { mockworld as jestMockworld, worldPerTest } from 'twinsmith/jest';
import { worldTest } from 'twinsmith/vitest';
import { expect } from 'vitest';

worldTest(() => mockworld('Typed', { services: ['stripe'] }))('typed', ({ world }) => {
  world.state().stripe.refunds[0].amount satisfies number;
  expect(world).not.toPass('a refund was created');
  // @ts-expect-error This world has no such service.
  world.state().zendesk;
  // @ts-expect-error A number is no claim.
  expect(world).toPass(1);
});

const world = worldPerTest(() => jestMockworld('Typed', { services: ['stripe'] }));
world().state().stripe.refunds[0].amount satisfies number;
jestExpect(world()).not.toPass('a refund was created');
// @ts-expect-error This world has no such service.
world().state().zendesk;
// @ts-expect-error A number is no claim.
jestExpect(world()).toPass(1);
