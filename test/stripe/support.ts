import Stripe from 'stripe';
import Stripe15 from 'stripe-15';
import { onTestFinished } from 'vitest';
import { mockworld } from '../../index.js';

/** A world for one test, with the newest official SDK and version 15 pointed at it. */
export async function stripeWorld(options = {}) {
  const world = await mockworld('stripe', { services: ['stripe'], ...options });
  onTestFinished(() => world.close());
  const config = {
    host: '127.0.0.1',
    port: new URL(world.services.stripe).port,
    protocol: 'http',
    maxNetworkRetries: 0,
  };
  const withKey = (key) => new Stripe(key, config);
  return { world, withKey, stripe: withKey('sk_test_123'), stripe15: new Stripe15('sk_test_123', config) };
}

export const seconds = (iso) => Date.parse(iso) / 1000;
