import { isObject, type Json, type JsonObject } from '../../../../schema/json.ts';
import { printValue } from '../../../../schema/template.ts';
import { structureIn } from '../../../net/json.ts';
import type { Provider } from '../provider.ts';
import { textReply } from '../reply.ts';
import { isSame, sha256 } from '../signatures.ts';

function notificationsIn(body: Json | undefined): JsonObject[] {
  const list = isObject(body) && body.value;
  return Array.isArray(list) && list.every(isObject) ? list : [];
}

export const microsoftGraph: Provider = {
  greet: ({ query: { validationToken } }) =>
    typeof validationToken === 'string' ? textReply(validationToken) : undefined,

  async verify({ body }, { secret }) {
    const expected = await secret();
    const notifications = notificationsIn(body);
    return (
      notifications.length > 0 && notifications.every(({ clientState }) => isSame(clientState, expected))
    );
  },

  // A retry may batch them differently, so each notification is an event of its own.
  eventsOf: ({ body }) =>
    notificationsIn(body).map(({ clientState: _secret, ...notification }) => ({
      id: typeof notification.id === 'string' ? notification.id : sha256(JSON.stringify(notification)),
      type: printValue(notification.changeType ?? notification.lifecycleEvent),
      body: notification,
    })),

  async sign(text, { secret }) {
    const [body, clientState] = [structureIn(text), await secret()];
    const batch = notificationsIn(body);
    const notifications = batch.length > 0 ? batch : [isObject(body) ? body : { text }];
    const value = notifications.map((notification) => ({ ...notification, clientState }));
    return { headers: {}, body: JSON.stringify({ value }) };
  },
};
