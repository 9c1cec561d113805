import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';

export const SECRET = 'the benchmark secret';

/** A signed JSON delivery: an order with as many lines as fit. */
export function deliveryTo(url, kilobytes = 1) {
  const { host, pathname } = new URL(url);
  const fields = {
    id: randomUUID(),
    type: 'order.created',
    items: Array.from({ length: kilobytes * 8 }, (_, n) => ({
      sku: `A-${n}`,
      price: n * 9.5,
      url: `https://shop.example.com/products/${randomUUID()}`,
    })),
    note: '',
  };
  const body = JSON.stringify({
    ...fields,
    note: 'x'.repeat(kilobytes * 1024 - JSON.stringify(fields).length),
  });
  const signature = createHmac('sha256', SECRET).update(body).digest('hex');
  const headers = [
    `Host: ${host}`,
    'Content-Type: application/json',
    `Content-Length: ${body.length}`,
    `X-Unprompted-Signature: sha256=${signature}`,
  ];
  return Buffer.from(`POST ${pathname} HTTP/1.1\r\n${headers.join('\r\n')}\r\n\r\n${body}`);
}

/** One kept-alive connection, on a bare socket: the sender shares its cores with what it measures. */
export async function openSender(url) {
  const socket = connect({ port: Number(new URL(url).port), host: '127.0.0.1', noDelay: true });
  await once(socket, 'connect');
  let reply = '';
  let waiting;
  socket
    .on('error', (error) => waiting?.reject(error))
    .on('close', () => waiting?.reject(new Error('The connection closed')));
  socket.setEncoding('latin1').on('data', (text) => {
    const end = (reply += text).indexOf('\r\n\r\n');
    if (end < 0 || reply.length < end + 4 + Number(/content-length: (\d+)/i.exec(reply)?.[1] ?? 0)) return;
    const whole = reply;
    reply = '';
    if (whole.startsWith('HTTP/1.1 202')) waiting.resolve();
    else waiting.reject(new Error(whole));
  });
  return {
    send: (request) =>
      new Promise((resolve, reject) => {
        waiting = { resolve, reject };
        socket.write(request);
      }),
    close: () => socket.destroy(),
  };
}

/** Sends `count` deliveries from 16 connections. Rejects unless each is answered 202. */
export async function flood(url, count, kilobytes = 1) {
  const requests = Array.from({ length: 64 }, () => deliveryTo(url, kilobytes));
  let sent = 0;
  const sendAll = async () => {
    const sender = await openSender(url);
    while (sent < count) await sender.send(requests[sent++ % requests.length]);
    sender.close();
  };
  await Promise.all(Array.from({ length: 16 }, sendAll));
}
