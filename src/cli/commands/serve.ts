import type { Server } from 'node:net';
import { Option, type Command } from 'commander';
import { homeFolder } from '../../link/home.ts';
import type { Host } from '../../link/owner/host.ts';
import { readServiceRecord } from '../../link/service-record.ts';
import { UserError } from '../../schema/errors.ts';
import type { ClientApi, Update } from '../../schema/rpc/engine.ts';
import type { Presence } from '../../schema/rpc/window.ts';
import { SECOND } from '../../schema/units.ts';
import { namedWorkspaces } from '../session.ts';
import { globalsOf } from '../options.ts';
import { print, printNote } from '../output.ts';
import { lineOf, newlyEnded } from '../run-words.ts';

interface Options {
  listen?: string | true;
  tlsCert?: string;
  tlsKey?: string;
  service?: boolean;
}

/** Prints a line for each run that ends, and each problem once. */
function reporter(json: boolean | undefined): (update: Update) => void {
  const ended = newlyEnded(new Date().toISOString());
  const said = new Map<string, string | null>();
  const sayOnce = (subject: string, problem: string | null): void => {
    if (problem && said.get(subject) !== problem)
      printNote(`${subject} needs attention: ${problem}`, 'yellow');
    said.set(subject, problem);
  };
  return ({ runs, status, automations, log }) => {
    sayOnce('Unprompted', status.problems.join('\n'));
    for (const { key, problem } of automations)
      if (!status.problems.includes(problem!)) sayOnce(key, problem);
    for (const line of log) printNote(line);
    const lines = ended(runs).map((run) => (json ? JSON.stringify(run) : lineOf(run)));
    if (lines.length > 0) print(lines.join('\n'));
  };
}

async function serve(options: Options, command: Command): Promise<void> {
  if (options.listen === undefined && (options.tlsCert ?? options.tlsKey))
    throw new UserError('--tls-cert and --tls-key go with --listen', 'usage');
  const home = homeFolder();
  const remote = options.listen === undefined ? undefined : await import('../../link/remote.ts');
  const address = typeof options.listen === 'string' ? options.listen : '127.0.0.1';
  const listening = remote?.listeningOf(address, { cert: options.tlsCert, key: options.tlsKey }, process.env);
  const presence: Presence = { kind: 'server', folders: namedWorkspaces(command), trusted: true };
  const client = {
    updated: reporter(globalsOf(command).json),
    entries: () => undefined,
  } as Partial<ClientApi> as ClientApi;
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => controller.abort());

  let owned: Host | undefined;
  const copy = options.service ? readServiceRecord(home)?.copy : undefined;
  function endIfReplaced(): void {
    const now = readServiceRecord(home)?.copy;
    if (now !== copy && (now === undefined || (owned?.engine.idle ?? true))) controller.abort();
  }
  if (copy !== undefined) setInterval(endIfReplaced, 2 * SECOND).unref();

  async function onOwning(host: Host): Promise<void> {
    owned = host;
    const { api } = host.engine.connect(client);
    if (presence.folders.length > 0) await api.present(presence);
    const server: Server | undefined =
      listening &&
      (await remote!.listenRemotely(listening, (socket) => void host.accept(socket, listening.key)));
    void host.closed.then(() => server?.close());
    await host.engine.services.automations.triggersStarted();
    const port = (server?.address() as { port: number } | undefined)?.port;
    printNote(
      `Serving ${home}${listening ? `, and listening on ${listening.tls ? 'tls' : 'tcp'}://${listening.host}:${port}` : ''}`,
    );
    await api.subscribe({ allRuns: true, onlyProblems: true });
  }

  const { ownOrStandBy } = await import('../../link/owner/stand-by.ts');
  await ownOrStandBy({
    home,
    owner: options.service ? 'service' : 'server',
    signal: controller.signal,
    onOwning,
    onStandingBy({ api, engine }) {
      const notYet = listening ? '. Nothing listens until this process does' : '';
      if (engine.owner !== 'brief') printNote(`Standing by: a ${engine.owner} owns ${home}${notYet}`);
      api.present(presence).catch(() => undefined);
    },
  });
}

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('own the engine, or stand by for it, and print a line for each run')
    .option(
      '--listen [address]',
      'also serve a CLI elsewhere, on HOST:PORT (default: 127.0.0.1:7434); needs UNPROMPTED_API_KEY',
    )
    .option('--tls-cert <file>', 'the certificate, needed off loopback')
    .option('--tls-key <file>', "the certificate's private key")
    .addOption(new Option('--service', 'run as the background service').hideHelp())
    .action(serve);
}
