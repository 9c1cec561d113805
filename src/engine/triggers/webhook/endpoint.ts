import { WEBHOOK_SETUP } from '../../../schema/webhook-setup.ts';
import { isRepeat } from '../../store/repeats.ts';
import type { Admission, Intake, TriggerContext, TriggerEvent } from '../trigger.ts';
import { Allowance } from './allowance.ts';
import { BodyReader } from './body-reader.ts';
import type { Delivery } from './delivery.ts';
import type { Provider, Receiver, WebhookSettings } from './provider.ts';
import { PROVIDERS } from './providers/registry.ts';
import { receiverOf } from './receiver.ts';
import { jsonReply, Refusal, type Reply } from './reply.ts';
import { triggerEventOf } from './values.ts';

/** One running webhook. */
export class Endpoint {
  readonly provider: Provider;
  readonly bodies: BodyReader;
  private readonly allowance: Allowance;
  token = '';
  private receiver!: Receiver;
  private listening: { problem?: string } | undefined;
  private lastRefusal: string | undefined;

  constructor(
    private readonly settings: WebhookSettings,
    private readonly context: TriggerContext,
  ) {
    this.provider = PROVIDERS[settings.provider];
    this.bodies = new BodyReader(settings.max_body ?? WEBHOOK_SETUP[settings.provider].maxBody);
    this.allowance = new Allowance(settings.rate_limit);
  }

  get key(): string {
    return this.context.automation.key;
  }

  moveTo(token: string): void {
    this.token = token;
    this.receiver = receiverOf(this.key, token, this.settings, this.context.services);
  }

  /** `base` is the server's address as this sender knows it. Resolves once the delivery is on disk. */
  async receive(delivery: Delivery, base: string): Promise<Reply> {
    const { provider, receiver, context } = this;
    const greeting = provider.greet && (await provider.greet(delivery, receiver));
    if (greeting) return greeting;
    if (!(await provider.verify(delivery, receiver)))
      throw new Refusal(401, 'The signature is missing or wrong');
    const confirmation = provider.confirm && (await provider.confirm(delivery, receiver));
    if (confirmation) return confirmation;
    if (!context.on) throw new Refusal(409, 'This automation is off');

    const events = await this.eventsIn(delivery);
    const taken = await context.commit((intake) => this.take(events, intake));
    if (taken instanceof Refusal) throw taken;
    const reply = replyTo(taken, base + receiver.path);
    return provider.acknowledge?.(reply) ?? reply;
  }

  /** Tells the row of the server: `problem` if it can't listen. */
  showServer(problem: string | undefined): void {
    this.listening = { problem };
    this.show();
  }

  /** Tells the row why the last request was refused, which most senders don't show. */
  showRefusal(message: string | undefined): void {
    if (message === this.lastRefusal) return;
    this.lastRefusal = message;
    this.show();
  }

  /** Always awaits, so a flood's deliveries are all parsed before any is admitted, which is faster. */
  private async eventsIn(delivery: Delivery): Promise<TriggerEvent[]> {
    await delivery.readParts();
    return this.provider.eventsOf(delivery).map((event) => triggerEventOf(event, delivery, this.settings));
  }

  private show(): void {
    if (!this.listening || !this.context.on) return;
    const { problem } = this.listening;
    const text = this.lastRefusal ? `Listening. Refused the last request: ${this.lastRefusal}` : 'Listening';
    this.context.setStatus(problem ? { problem } : { text });
  }

  /** A refusal is given, not thrown, so that its record is kept. */
  private take(events: TriggerEvent[], intake: Intake): Admission[] | Refusal {
    const { store, clock } = this.context.services;
    const isNew = ({ repeatKey }: TriggerEvent): boolean =>
      repeatKey === undefined || !isRepeat(store, this.key, repeatKey);
    const refuse = (reason: string, message: string, seconds?: number): Refusal => {
      intake.skip(reason, `${message}. The sender was asked to try again`);
      return Refusal.forNow(429, message, seconds);
    };
    const now = clock.now();
    const wait = this.allowance.wait(now);
    if (wait > 0 && events.some(isNew))
      return refuse('rate_limited', `Over the rate_limit of ${this.settings.rate_limit} a minute`, wait);
    const admissions = events.map((event) => intake.emit(event));
    if (admissions.some(({ outcome }) => outcome === 'full'))
      return refuse('queue_full', 'The queue is full');
    if (admissions.some(({ outcome }) => outcome !== 'repeat')) this.allowance.use(now);
    return admissions;
  }
}

function replyTo(admissions: Admission[], url: string): Reply {
  const admission = admissions.find(({ outcome }) => outcome === 'queued') ?? admissions[0]!;
  const { outcome: status } = admission;
  if (admission.outcome !== 'queued') return jsonReply(status === 'batched' ? 202 : 200, { status });
  return jsonReply(202, { status, run_id: admission.runId, status_url: `${url}/runs/${admission.runId}` });
}
