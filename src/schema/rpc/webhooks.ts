export interface WebhookDetails {
  url: string;
  /** The address under `public_url`, if one is set. */
  publicUrl: string | null;
  /** Null if it has none, or names one that can't be read now. */
  secret: string | null;
  /** Meta's second secret; null for the other providers. */
  verifyToken: string | null;
  /** A request that this webhook would accept; null where only the provider can sign one. */
  curl: string | null;
}

export interface WebhooksApi {
  webhookDetails(ref: string): Promise<WebhookDetails>;
  sendTestDelivery(ref: string, body?: string): Promise<{ status: number; body: string }>;
  rotateWebhook(ref: string, what: 'url' | 'secret'): Promise<WebhookDetails>;
}
