const { createInterface } = require('node:readline');

/** Two-way calls as lines of JSON. The probe is copied into the editor unbundled, so it uses no library. */
exports.linkTo = (socket, offered) => {
  const waiting = new Map();
  let calls = 0;
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);

  async function receive({ id, method, args, value, error }) {
    if (method === undefined) {
      if (error === undefined) waiting.get(id).resolve(value);
      else waiting.get(id).reject(new Error(error));
      waiting.delete(id);
      return;
    }
    try {
      send({ id, value: await offered[method](...args) });
    } catch (thrown) {
      send({ id, error: String(thrown?.stack ?? thrown) });
    }
  }

  socket.setNoDelay().on('close', () => {
    for (const { reject } of waiting.values()) reject(new Error('The window closed.'));
  });
  createInterface(socket)
    .on('line', (line) => receive(JSON.parse(line)))
    .on('error', () => socket.destroy());

  const call = (method, args) =>
    new Promise((resolve, reject) => {
      if (socket.destroyed) throw new Error('The window closed.');
      waiting.set(++calls, { resolve, reject });
      send({ id: calls, method, args });
    });
  return new Proxy(
    {},
    { get: (_, method) => (method === 'then' ? undefined : (...args) => call(method, args)) },
  );
};
