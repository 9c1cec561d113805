/** The plain text of read-only documents and dialogs. */
import type { Approval } from '../../schema/rpc/automations.ts';
import type { Preview } from '../../schema/rpc/runs.ts';
import type { ImportItem } from '../../schema/rpc/transfer.ts';
import type { Verdict } from '../../schema/run.ts';
import { listed, oneLine } from '../text.ts';

/** Of each kind in the approval dialog. The diff beside it has them all. */
const MOST_NAMES = 20;

const section = (title: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : [`${title}\n${lines.join('\n').replace(/^/gm, '    ')}\n`];

function verdictLine({ condition, holds, saw }: Verdict): string {
  const verdict = holds === null ? 'Not checked' : holds ? 'Holds' : 'Does not hold';
  return `${verdict}: ${condition}${saw === undefined ? '' : ` (saw ${saw})`}`;
}

export function previewReport({ event, conditions, wouldRun, parts }: Preview): string {
  return [
    `This event would ${wouldRun ? 'start a run' : 'be skipped'}. Nothing was run for this preview.\n`,
    ...section('Only when', conditions.map(verdictLine)),
    // Quoted, so that it is plain where each argument starts and ends.
    ...parts.flatMap(({ label, content }) =>
      section(label, typeof content === 'string' ? [content] : content.map((word) => JSON.stringify(word))),
    ),
    ...section('Event', [JSON.stringify(event, null, 2)]),
  ].join('\n');
}

const OUTCOMES: Record<ImportItem['outcome'], string> = {
  add: 'New',
  overwrite: 'Overwritten',
  clash: 'Different from what you have under the same id',
  same: 'Here already',
  failed: "Can't be imported",
};

export function importReport(heading: string, items: ImportItem[]): string {
  const linesOf = ({ kind, id, name, notes, secrets }: ImportItem): string[] => [
    `${oneLine(name)} (${kind} ${id})`,
    ...notes.map((note) => `  - ${note}`),
    ...secrets.map((secret) => `  - A value in it is kept as the secret ${secret}`),
  ];
  const sections = Object.entries(OUTCOMES).flatMap(([outcome, title]) =>
    section(title, items.filter((item) => item.outcome === outcome).flatMap(linesOf)),
  );
  return [`${heading}\n`, ...sections].join('\n');
}

/** What the automation would do, and all that it would get. */
export function approvalReport({ sentence, secrets, models, hosts, folders, tools }: Approval): string {
  const reach = Object.entries({
    Secrets: secrets,
    Models: models,
    Hosts: hosts,
    Folders: folders,
    Tools: tools,
  })
    .filter(([, names]) => names.length > 0)
    .map(
      ([kind, names]) =>
        `${kind}: ${listed(
          names.map((name) => oneLine(name)),
          MOST_NAMES,
        )}`,
    );
  return [oneLine(sentence, 400), reach.join('\n')].filter(Boolean).join('\n\n');
}
