import type { Command } from 'commander';
import { UserError } from '../../schema/errors.ts';
import { isObject, type JsonObject } from '../../schema/json.ts';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import type { EventChoice, Preview, Subject } from '../../schema/rpc/runs.ts';
import { startedByRun } from '../ask.ts';
import { scopeFor, withEngine } from '../session.ts';
import { assignment } from '../options.ts';
import { answer, inert, paint } from '../output.ts';
import { readNamedFile } from '../read-file.ts';
import { runNamed } from '../run-ids.ts';
import { verdictWords } from '../run-words.ts';
import { startRun } from '../watch-run.ts';

interface Options {
  run?: string;
  event?: string;
  set?: JsonObject;
}

async function valuesIn(given: string): Promise<JsonObject> {
  const text = given.trimStart().startsWith('{') ? given : await readNamedFile(given);
  try {
    const values: unknown = JSON.parse(text);
    if (isObject(values)) return values;
  } catch {
    // The message below covers this too.
  }
  throw new UserError(
    '--event takes a JSON object, such as {"webhook":{"body":{"name":"Ada"}}}, or a file with one',
    'usage',
  );
}

async function trialOf(
  api: EngineApi,
  id: string,
  options: Options,
  command: Command,
): Promise<[Subject, EventChoice]> {
  if (options.event !== undefined && options.set)
    throw new UserError('Give --event or --set, not both', 'usage');
  const values = options.event === undefined ? options.set : await valuesIn(options.event);
  if (/\.ya?ml$/i.test(id))
    return [
      { scope: scopeFor(command), text: await readNamedFile(id) },
      { runId: options.run, values },
    ];
  const past = (await runNamed(api, id))?.run;
  return [{ ref: past?.key ?? id }, { runId: past?.id ?? options.run, values }];
}

function wordsOf({ conditions, parts, wouldRun }: Preview): string[] {
  return [
    ...conditions.map((verdict) => paint(verdict.holds === false ? 'red' : 'green', verdictWords(verdict))),
    ...parts.flatMap(({ label, content }) => [
      paint('bold', label),
      ...(typeof content === 'string'
        ? [inert(content)]
        : content.map((argument) => `  ${inert(JSON.stringify(argument))}`)),
    ]),
    paint('dim', `${wouldRun ? 'This event would run.' : 'This event would not run.'} Nothing was started.`),
  ];
}

function withEventOptions(command: Command): Command {
  return command
    .argument('<id>', "an automation's id or file, or a past run's id")
    .option('--run <run>', "use this past run's event (default: a sample)")
    .option(
      '--set <name=value>',
      'set one value of the event, such as webhook.body.name=Ada; repeatable',
      assignment,
    )
    .option('--event <json>', "the event's values, as JSON or a file");
}

export function addPreview(program: Command): void {
  withEventOptions(program.command('preview'))
    .description("show each condition's verdict and the exact prompt or arguments; runs nothing")
    .action((id: string, options: Options, command: Command) =>
      withEngine(command, async (api) => {
        const preview = await api.preview(...(await trialOf(api, id, options, command)));
        await answer(command, preview, () => wordsOf(preview));
      }),
    );

  withEventOptions(program.command('test'))
    .description('run once as a test: nothing is saved, no notice is sent, and nothing else is set off')
    .action((id: string, options: Options, command: Command) => {
      if (startedByRun()) throw new UserError('A run cannot start a test run, which would skip approval');
      return startRun(command, true, async (api) =>
        api.testRun(...(await trialOf(api, id, options, command))),
      );
    });
}
