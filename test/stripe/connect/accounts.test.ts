import { describe, expect, it } from 'vitest';
import { as, bank, connectWorld, eventTypes, identity, seller } from './support.js';

describe('accounts', () => {
  it('starts a standard account with its country’s currency and everything due', async () => {
    const { stripe } = await connectWorld();
    expect(await stripe.accounts.create({ type: 'standard', country: 'AU' })).toMatchObject({
      default_currency: 'aud',
      charges_enabled: false,
      details_submitted: false,
      controller: { fees: { payer: 'account' }, stripe_dashboard: { type: 'full' } },
      requirements: {
        disabled_reason: 'requirements.past_due',
        currently_due: [
          'business_profile.product_description',
          'business_profile.support_phone',
          'business_profile.url',
          'external_account',
          'tos_acceptance.date',
          'tos_acceptance.ip',
        ],
      },
    });
  });

  it('takes controller properties in place of a type, and refuses what cannot be', async () => {
    const { stripe } = await connectWorld();
    const controller = {
      fees: { payer: 'application' },
      losses: { payments: 'application' },
      stripe_dashboard: { type: 'express' },
    };
    expect(await stripe.accounts.create({ controller })).toMatchObject({ type: 'none', controller });
    for (const [params, param] of [
      [{ type: 'express', controller }, 'type'],
      [{ country: 'ZZ' }, 'country'],
      [{ type: 'express', tos_acceptance: { date: 1, ip: '192.0.2.1' } }, 'tos_acceptance'],
      [seller({ business_type: 'company' }), 'individual'],
      [seller({ individual: identity({ dob: { day: 1, month: 1, year: 2020 } }) }), 'individual[dob][year]'],
      [seller({ external_account: bank('123123123') }), 'external_account[account_number]'],
      [{ type: 'custom', requested_capabilities: ['flying'] }, 'requested_capabilities'],
    ]) {
      await expect(stripe.accounts.create(params)).rejects.toMatchObject({ statusCode: 400, param });
    }
    expect((await stripe.accounts.list()).data).toHaveLength(1);
  });

  it('lets a client that polls see the account enabled, though the clock stands still', async () => {
    const { stripe } = await connectWorld();
    const { id } = await stripe.accounts.create(seller({ individual: identity() }));
    const polls = [await stripe.accounts.retrieve(id), await stripe.accounts.retrieve(id)];
    expect(polls.map(({ charges_enabled }) => charges_enabled)).toEqual([false, true]);
  });

  it('enables a US account once its owner has been verified', async () => {
    const { stripe, world } = await connectWorld();
    const { id, ...created } = await stripe.accounts.create(
      seller({ individual: identity(), external_account: undefined }),
    );
    expect(created).toMatchObject({
      capabilities: { card_payments: 'pending', transfers: 'pending' },
      charges_enabled: false,
      individual: { phone: '+10000000000', id_number_provided: true, verification: { status: 'pending' } },
      requirements: { currently_due: ['external_account'] },
      settings: { payments: { statement_descriptor: 'SHOP.EXAMPLE.COM' } },
    });

    await world.clock.advance('1m');
    expect(await stripe.accounts.retrieve(id)).toMatchObject({
      charges_enabled: true,
      payouts_enabled: false,
      details_submitted: false,
    });
    expect(await eventTypes(stripe, id)).toEqual(
      expect.arrayContaining(['account.updated', 'capability.updated', 'person.updated']),
    );
    expect(await stripe.accounts.update(id, { bank_account: 'btok_us_verified' })).toMatchObject({
      payouts_enabled: true,
      details_submitted: true,
      requirements: { currently_due: [], disabled_reason: null },
    });
  });

  it('asks for a document when the id number does not match', async () => {
    const { stripe, world } = await connectWorld();
    const { id } = await stripe.accounts.create(seller({ individual: identity({ id_number: '111111111' }) }));
    await world.clock.advance('1m');
    expect(await stripe.accounts.retrieve(id)).toMatchObject({
      payouts_enabled: false,
      requirements: {
        currently_due: ['individual.verification.document'],
        errors: [{ code: 'verification_failed_keyed_identity' }],
      },
    });
    await stripe.accounts.update(id, {
      individual: { verification: { document: { front: 'file_identity_document_success' } } },
    });
    await world.clock.advance('1m');
    expect(await stripe.accounts.retrieve(id)).toMatchObject({
      payouts_enabled: true,
      individual: { verification: { status: 'verified' } },
    });
  });

  it('takes details from a token once, and shows no id or account number', async () => {
    const { stripe } = await connectWorld();
    const details = {
      business_type: 'individual',
      individual: identity({ id_number: '987654321' }),
      tos_shown_and_accepted: true,
    };
    const { id: account_token } = await stripe.tokens.create({ account: details });
    const account = await stripe.accounts.create({ type: 'custom', account_token, external_account: bank() });
    expect(account).toMatchObject({ individual: { id_number_provided: true }, tos_acceptance: { date: 1772452800 } });
    expect(JSON.stringify([account, await stripe.events.list({}, as(account))])).not.toMatch(/987654321|000123456789/);
    await expect(stripe.accounts.update(account.id, { account_token })).rejects.toMatchObject({
      code: 'token_already_used',
    });
  });

  it('shows each caller its own account and no other’s', async () => {
    const { stripe } = await connectWorld();
    const [one, other] = [await stripe.accounts.create(seller()), await stripe.accounts.create(seller())];
    const platform = await stripe.accounts.retrieveCurrent();
    expect(await stripe.accounts.retrieve(platform.id)).toMatchObject({ id: platform.id, charges_enabled: true });
    expect((await stripe.accounts.retrieveCurrent({}, as(one))).id).toBe(one.id);
    expect((await stripe.accounts.list()).data.map(({ id }) => id)).toEqual([other.id, one.id]);
    expect((await stripe.accounts.list({}, as(one))).data).toEqual([]);

    const refused = { statusCode: 403, code: 'account_invalid' };
    await expect(stripe.accounts.retrieve(other.id, {}, as(one))).rejects.toMatchObject(refused);
    await expect(stripe.accounts.listPersons(other.id, {}, as(one))).rejects.toMatchObject(refused);
    expect(await stripe.accounts.del(other.id)).toMatchObject({ id: other.id, deleted: true });
    await expect(stripe.accounts.retrieve(other.id)).rejects.toMatchObject(refused);
  });

  it('disables a rejected account until that is undone', async () => {
    const { stripe } = await connectWorld();
    const { id } = await stripe.accounts.create(seller());
    expect(await stripe.accounts.reject(id, { reason: 'terms_of_service' })).toMatchObject({
      charges_enabled: false,
      payouts_enabled: false,
      requirements: { disabled_reason: 'rejected.terms_of_service' },
    });
    expect(await stripe.accounts.unreject(id)).toMatchObject({ charges_enabled: true, payouts_enabled: true });
  });

  it('requests and gives up capabilities for one account at a time', async () => {
    const { stripe } = await connectWorld();
    const [{ id }, other] = [await stripe.accounts.create(seller()), await stripe.accounts.create(seller())];
    const name = 'us_bank_account_ach_payments';
    expect(await stripe.accounts.updateCapability(id, name, { requested: true })).toMatchObject({
      status: 'active',
      requested_at: 1772452800,
    });
    expect(await stripe.accounts.retrieveCapability(other.id, name)).toMatchObject({
      status: 'unrequested',
      requested: false,
    });
    await stripe.accounts.updateCapability(id, 'card_payments', { requested: false });
    expect((await stripe.accounts.listCapabilities(id)).data.map((one) => one.id)).toEqual(['transfers', name]);
    await expect(stripe.accounts.retrieveCapability(id, 'flying')).rejects.toMatchObject({ statusCode: 404 });
  });
});

describe('persons', () => {
  const company = {
    name: 'Example Ltd',
    phone: '0000000000',
    tax_id: '222222222',
    address: identity().address,
    owners_provided: true,
  };

  it.each(['persons', 'people'])('meets a company’s requirements through /%s', async (name) => {
    const { stripe } = await connectWorld();
    const { id, requirements } = await stripe.accounts.create(
      seller({ business_type: 'company', company, individual: undefined }),
    );
    expect(requirements.currently_due).toContain('representative.first_name');
    const path = `/v1/accounts/${id}/${name}`;
    const relationship = { representative: true, title: 'CEO' };
    const person = await stripe.rawRequest(
      'POST',
      path,
      identity({ relationship, email: undefined, id_number: '222222222' }),
    );
    const director = await stripe.rawRequest('POST', path, { relationship: { director: true } });
    expect((await stripe.accounts.retrieve(id)).requirements.currently_due).toEqual([`${person.id}.email`]);
    await expect(stripe.rawRequest('POST', path, { relationship })).rejects.toMatchObject({
      param: 'relationship[representative]',
    });

    await stripe.rawRequest('POST', `${path}/${person.id}`, { email: 'ceo@example.com' });
    expect(await stripe.rawRequest('GET', `${path}/${person.id}`)).toMatchObject({
      email: 'ceo@example.com',
      requirements: { currently_due: [] },
    });
    expect((await stripe.accounts.retrieve(id)).charges_enabled).toBe(true);
    expect((await stripe.rawRequest('GET', `${path}?relationship[director]=true`)).data).toMatchObject([
      { id: director.id },
    ]);
    await stripe.rawRequest('DELETE', `${path}/${person.id}`);
    expect((await stripe.accounts.retrieve(id)).charges_enabled).toBe(false);
  });

  it('keeps an account’s individual in step with the person', async () => {
    const { stripe } = await connectWorld();
    const { id, individual } = await stripe.accounts.create(seller());
    const { id: person_token } = await stripe.tokens.create({ person: { last_name: 'Renamed' } });
    await stripe.accounts.updatePerson(id, individual.id, { person_token });
    expect((await stripe.accounts.retrieve(id)).individual.last_name).toBe('Renamed');
    await expect(stripe.accounts.deletePerson(id, individual.id)).rejects.toMatchObject({ statusCode: 400 });
  });
});

describe('external accounts', () => {
  it.each(['external_accounts', 'bank_accounts'])('keeps one default per currency through /%s', async (name) => {
    const { stripe } = await connectWorld();
    const { id, external_accounts } = await stripe.accounts.create(seller());
    const [first] = external_accounts.data;
    const path = `/v1/accounts/${id}/${name}`;
    const second = await stripe.rawRequest('POST', path, { external_account: 'btok_us_verified_noAccount' });
    expect([first, second]).toMatchObject([
      { last4: '6789', default_for_currency: true },
      { last4: '1116', default_for_currency: false },
    ]);
    await expect(stripe.rawRequest('DELETE', `${path}/${first.id}`)).rejects.toMatchObject({ statusCode: 400 });

    await stripe.rawRequest('POST', `${path}/${second.id}`, { default_for_currency: true });
    expect((await stripe.rawRequest('GET', `${path}/${first.id}`)).default_for_currency).toBe(false);
    await stripe.rawRequest('DELETE', `${path}/${first.id}`);
    expect((await stripe.accounts.retrieve(id)).external_accounts).toMatchObject({
      total_count: 1,
      data: [{ id: second.id }],
    });
  });

  it('takes debit cards and bank tokens, and no credit card', async () => {
    const { stripe } = await connectWorld();
    const { id } = await stripe.accounts.create(seller({ external_account: undefined }));
    const add = (external_account) => stripe.accounts.createExternalAccount(id, { external_account });
    const { object: _, ...bank_account } = bank();
    const token = await stripe.tokens.create({ bank_account });
    expect(await add(token.id)).toMatchObject({ id: token.bank_account.id, account: id, last4: '6789' });
    await expect(add(token.id)).rejects.toMatchObject({ code: 'token_already_used' });
    await add('tok_visa_debit');
    await expect(add('tok_visa')).rejects.toMatchObject({ code: 'invalid_card_type' });
    expect((await stripe.accounts.listExternalAccounts(id, { object: 'card' })).data).toMatchObject([
      { last4: '5556', funding: 'debit', currency: 'usd' },
    ]);
  });
});

describe('onboarding', () => {
  const urls = {
    refresh_url: 'https://example.com/again',
    return_url: 'https://example.com/done',
    type: 'account_onboarding',
  };
  const press = (url, action) =>
    fetch(url, { method: 'POST', body: new URLSearchParams({ action }), redirect: 'manual' });

  it('completes an account on a local page, and then lets it log in', async () => {
    const { stripe } = await connectWorld();
    const { id } = await stripe.accounts.create({ type: 'express', business_profile: { name: '<b>Shop</b>' } });
    await expect(stripe.accounts.createLoginLink(id)).rejects.toMatchObject({ statusCode: 400 });
    const link = await stripe.accountLinks.create({ account: id, ...urls });
    expect(link.expires_at - link.created).toBe(300);
    const text = await (await fetch(link.url)).text();
    expect(text).toContain('Complete onboarding');
    expect(text).not.toContain('<b>');

    expect((await press(link.url, 'complete')).headers.get('location')).toBe(urls.return_url);
    expect(await stripe.accounts.retrieve(id)).toMatchObject({
      charges_enabled: true,
      payouts_enabled: true,
      details_submitted: true,
      requirements: { currently_due: [] },
    });
    expect((await press(link.url, 'complete')).headers.get('location')).toBe(urls.refresh_url);
    expect(await (await fetch((await stripe.accounts.createLoginLink(id)).url)).text()).toContain('$0.00');
  });

  it('leaves the account alone when the user leaves or the link expires', async () => {
    const { stripe, world } = await connectWorld();
    const { id } = await stripe.accounts.create({ type: 'standard' });
    const link = (more = {}) => stripe.accountLinks.create({ account: id, ...urls, ...more });
    expect((await press((await link()).url, 'leave')).headers.get('location')).toBe(urls.return_url);
    const { url } = await link();
    await world.clock.advance('6m');
    expect((await press(url, 'complete')).headers.get('location')).toBe(urls.refresh_url);
    expect((await fetch(`${url}x`)).status).toBe(404);
    expect((await stripe.accounts.retrieve(id)).details_submitted).toBe(false);
    await expect(link({ return_url: 'done' })).rejects.toMatchObject({ code: 'url_invalid' });
  });
});
