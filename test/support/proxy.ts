import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { selfSigned } from './certificate.ts';
import { afterTest } from './cleanup.ts';
import { tempFolder } from './folders.ts';
import { startServer } from './http.ts';

/**
 * A loopback server that plays the HTTPS site `host` to an engine that is given `env`. Its proxy leads
 * every tunnel there, whatever was asked for, so no request of that engine leaves this computer.
 */
export async function standInFor(host, answer) {
  const tls = selfSigned(host);
  const site = await startServer(answer, { tls });
  const proxy = await startServer(() => 'from the proxy');
  const tunnels = [];
  proxy.server.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    afterTest(() => socket.destroy());
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(site.port, '127.0.0.1'), socket, () => {});
  });
  const env = {
    http_proxy: proxy.url,
    https_proxy: proxy.url,
    no_proxy: '',
    NO_PROXY: '',
    SSL_CERT_FILE: join(tempFolder({ 'site.pem': tls.cert }), 'site.pem'),
  };
  return { env, proxy, tunnels, requests: site.requests };
}
