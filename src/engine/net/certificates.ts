import { existsSync, readFileSync } from 'node:fs';
import tls from 'node:tls';

/** Debian and its kin, Red Hat, SUSE, then Alpine and macOS. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** Node's own authorities and the system's, so that a company's private one is trusted here too. */
export function trustedCertificates(env: NodeJS.ProcessEnv): tls.SecureContext {
  // Node reads the system's store, the Windows one and the macOS keychain included, from 22.15 on.
  const system = (tls as { getCACertificates?(kind: 'system'): string[] }).getCACertificates?.('system');
  const files = [env.NODE_EXTRA_CA_CERTS, env.SSL_CERT_FILE, !system && SYSTEM_BUNDLES.find(existsSync)];
  const inFiles = files.flatMap((file) => (file && existsSync(file) ? readFileSync(file, 'utf8') : []));
  return tls.createSecureContext({ ca: [...tls.rootCertificates, ...(system ?? []), ...inFiles] });
}
