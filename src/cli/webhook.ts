import type { Command } from 'commander';
import type { Webhook, WebhookOptions } from '../http/webhook.js';
import type { Store } from '../store/open-store.js';
import type { Cli } from './cli.js';

/** The secret has no flag, which would show it to every user of the machine. */
export function withWebhookOption(command: Command): Command {
  return command.option('--webhook <url>', 'post the change feed there, signed with SEDIMENT_WEBHOOK_SECRET');
}

/** Starts the webhook that the flag or the settings name, if they name one. */
export async function startNamedWebhook(
  { settings }: Cli,
  store: Store,
  { url = settings.webhook, onFailure }: { url?: string } & Pick<WebhookOptions, 'onFailure'>,
): Promise<Webhook | undefined> {
  if (url === undefined) return undefined;
  const { startWebhook } = await import('../http/webhook.js');
  const { internalsOf } = await import('../store/open-store.js');
  return startWebhook(internalsOf(store).storage, { url, secret: settings.webhookSecret, onFailure });
}
