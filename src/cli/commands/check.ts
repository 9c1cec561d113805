import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { messageOf } from '../../schema/errors.ts';
import type { FileCheck } from '../../schema/rpc/automations.ts';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import { withEngine } from '../session.ts';
import { answer, inert, paint } from '../output.ts';
import { readNamedFile } from '../read-file.ts';

async function checkNamed(api: EngineApi, file: string): Promise<FileCheck> {
  let text: string;
  try {
    text = await readNamedFile(file);
  } catch (error) {
    return { file, problems: [{ message: messageOf(error), path: [], line: 1, column: 1 }] };
  }
  return { file, problems: (await api.check(resolve(file), text)).problems };
}

export function addCheck(program: Command): void {
  program
    .command('check [files...]')
    .description('check automations, workflows, agents or config.yaml (default: all that are installed)')
    .action((files: string[], _options, command: Command) =>
      withEngine(
        command,
        async (api) => {
          const checks = files.length > 0 ? [] : await api.checkAll();
          // One at a time, as a glob may name more files than can be open at once.
          for (const file of files) checks.push(await checkNamed(api, file));
          const lines = checks.flatMap(({ file, problems }) =>
            problems.map(
              ({ line, column, message }) =>
                `${paint('bold', `${file}:${line}:${column}:`)} ${inert(message)}`,
            ),
          );
          if (lines.length > 0) process.exitCode = 1;
          await answer(command, checks, () =>
            lines.length > 0
              ? lines
              : `No problems in ${checks.length} file${checks.length === 1 ? '' : 's'}`,
          );
        },
        { near: files.map((file) => dirname(resolve(file))) },
      ),
    );
}
