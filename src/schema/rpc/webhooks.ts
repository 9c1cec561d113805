export interface WebhookDetails {
  url: string;
  /** The address under `public_url`, if one is set. */
  publicUrl: string | null;
  secret: string | null;
  /** A request that this webhook would accept; null where only the provider can sign one. */
  curl: string | null;
}

export interface WebhooksApi {
  webhookDetails(ref: string): Promise<WebhookDetails>;
  sendTestDelivery(ref: string, body?: string): Promise<{ status: number; body: string }>;
  rotateWebhook(ref: string, what: 'url' | 'secret'): Promise<WebhookDetails>;
}
