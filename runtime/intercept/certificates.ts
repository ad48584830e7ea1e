// The proxy's certificate authority. It is made once in a process, and its key cannot be exported from memory.
import 'reflect-metadata';
import { KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';
import * as x509 from '@peculiar/x509';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;
/** A wildcard host has no end of names. */
const MAX_CONTEXTS = 1000;

const authorityKeys = await webcrypto.subtle.generateKey(ALGORITHM, false, ['sign', 'verify']);
const serverKeys = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
const serverKey = KeyObject.from(serverKeys.privateKey).export({ type: 'pkcs8', format: 'pem' });

/** Clients check these dates against real time, not the world's clock nor a test's fake one. */
const started = performance.timeOrigin;
const common = {
  signingAlgorithm: ALGORITHM,
  notBefore: new Date(started - DAY_MS),
  notAfter: new Date(started + 365 * DAY_MS),
};

const authority = await x509.X509CertificateGenerator.createSelfSigned({
  ...common,
  name: `CN=Twinsmith ${webcrypto.randomUUID()}`,
  keys: authorityKeys,
  extensions: [
    new x509.BasicConstraintsExtension(true, 0, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
    await x509.SubjectKeyIdentifierExtension.create(authorityKeys.publicKey),
  ],
});

export const authorityPem: string = authority.toString('pem');

const contexts = new Map<string, Promise<SecureContext>>();

/** What a server needs to answer as `host`. */
export function contextFor(host: string): Promise<SecureContext> {
  if (contexts.size >= MAX_CONTEXTS) contexts.clear();
  const context = contexts.get(host) ?? issue(host);
  contexts.set(host, context);
  return context;
}

async function issue(host: string): Promise<SecureContext> {
  const certificate = await x509.X509CertificateGenerator.create({
    ...common,
    subject: 'CN=Twinsmith twin',
    issuer: authority.subject,
    publicKey: serverKeys.publicKey,
    signingKey: authorityKeys.privateKey,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]),
      await x509.SubjectKeyIdentifierExtension.create(serverKeys.publicKey),
      await x509.AuthorityKeyIdentifierExtension.create(authorityKeys.publicKey),
    ],
  });
  return createSecureContext({ key: serverKey, cert: certificate.toString('pem') });
}
