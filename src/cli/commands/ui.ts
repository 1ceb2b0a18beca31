import { messageOf } from '../../memory/errors.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { logToStderr, serveUntilStopped, withPortOption } from '../serving.js';

export const define: DefineCommand = (command, cli) => {
  withPortOption(command, 'any free one')
    .helpGroup(GROUPS.read)
    .description('see, question and correct the memories in a browser')
    .option('--no-open', 'only print the address')
    .addHelpText('after', examples('sediment ui', 'sediment --subject maya ui --port 8080'))
    .action(({ port = 0, open }: { port?: number; open: boolean }) =>
      serveUntilStopped(
        cli,
        { port },
        {
          log(event) {
            if (event.event !== 'request' || event.status === 500) logToStderr(event);
          },
          async onListening(server) {
            const { subject } = cli.settings;
            const url = `${server.url}/${subject ? `#/${encodeURIComponent(subject)}` : ''}`;
            cli.print({ url }, () => `Sediment is at ${url} until you press Ctrl-C.`);
            if (open)
              await openBrowser(url).catch((error) => cli.notify(`No browser opened: ${messageOf(error)}`));
          },
        },
      ),
    );

  async function openBrowser(url: string): Promise<void> {
    const browser = await (await import('open')).default(url);
    browser.on('error', (error) => cli.notify(`No browser opened: ${error.message}`));
  }
};
