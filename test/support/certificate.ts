import { generateKeyPairSync, sign } from 'node:crypto';

const hex = (text) => Buffer.from(text, 'hex');

/** One DER element. */
function element(tag, ...parts) {
  const content = Buffer.concat(parts);
  const { length } = content;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), content]);
}
const sequence = (...parts) => element(0x30, ...parts);

/** A fresh RSA key with a certificate for `host`, so that no private key is kept in the repository. */
export function selfSigned(host) {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const sha256WithRsa = sequence(hex('06092a864886f70d01010b0500'));
  const name = sequence(element(0x31, sequence(hex('0603550403'), element(0x0c, Buffer.from('Test')))));
  const validity = sequence(
    ...['200101000000Z', '491231000000Z'].map((time) => element(0x17, Buffer.from(time))),
  );
  const forHost = sequence(hex('0603551d11'), element(0x04, sequence(element(0x82, Buffer.from(host)))));
  const versionAndSerial = hex('a003020102020101');
  const spki = publicKey.export({ type: 'spki', format: 'der' });
  const signed = sequence(
    versionAndSerial,
    sha256WithRsa,
    name,
    validity,
    name,
    spki,
    element(0xa3, sequence(forHost)),
  );
  const der = sequence(signed, sha256WithRsa, element(0x03, hex('00'), sign('sha256', signed, privateKey)));
  const lines = der.toString('base64').match(/.{1,64}/g);
  return {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    cert: ['-----BEGIN CERTIFICATE-----', ...lines, '-----END CERTIFICATE-----', ''].join('\n'),
  };
}
