/** What importing each entry would come to. Nothing is changed here. */
import { isDeepStrictEqual } from 'node:util';
import type { Problem } from '../../schema/problem.ts';
import type { ImportItem } from '../../schema/rpc/transfer.ts';
import { formatSize } from '../../schema/units.ts';
import { draftFile } from '../definitions/drafts.ts';
import { FILE_NAME } from '../definitions/editing.ts';
import type { DefinitionFile } from '../definitions/shelves.ts';
import { LARGEST_FILE, readText, unreadable } from '../definitions/sources.ts';
import type { Services } from '../services.ts';
import { liftCredentials } from './credentials.ts';
import type { Entry } from './entry.ts';
import { LEFT_OUT, redactor } from './redact.ts';
import type { Vault } from './vault.ts';

const MOST_PROBLEMS_SHOWN = 3;
/** In bytes. Disks take 255, and a file is first written under a longer name. */
const LONGEST_ID = 230;

export interface Candidate {
  item: ImportItem;
  /** Undefined if it failed. */
  file?: DefinitionFile;
  /** The text of the file that has its id now. */
  replaces?: string;
  secrets?: Map<string, string>;
  paused?: boolean;
}

/** The settings are ours, so a line is named only where the imported file has it. */
function wordsOf({ message, line }: Problem, { linesBefore }: Entry): string {
  return linesBefore === undefined ? message : `line ${line + linesBefore}: ${message}`;
}

/** What is there can be neither compared nor shown for approval unless it can be read. */
function obstacleAt(path: string): string | undefined {
  try {
    readText(path);
    return undefined;
  } catch (error) {
    return `${path} is in its place. ${unreadable(error).message}`;
  }
}

export class Comparison {
  /** Texts that wait for approval in a proposal, by kind and id. */
  private readonly proposed = new Map<string, string>();
  private readonly redact: ReturnType<typeof redactor>;

  constructor(
    private readonly services: Services,
    private readonly scope: string,
    private readonly vault: Vault,
    private readonly overwrite: boolean,
  ) {
    this.redact = redactor(services, vault);
    for (const { source, approvals } of services.automations.all()) {
      const proposal = source.scope === scope ? approvals.proposal : undefined;
      if (!proposal || !('change' in proposal)) continue;
      this.proposed.set(`automation ${source.id}`, proposal.change.text);
      for (const { kind, id, text } of proposal.change.library ?? [])
        this.proposed.set(`${kind} ${id}`, text);
    }
  }

  async judge(entry: Entry & { id: string }): Promise<Candidate> {
    const { services, scope } = this;
    const { kind, id, name, notes, text: given, paused } = entry;
    const itemOf = (outcome: ImportItem['outcome'], said: string[]): ImportItem => ({
      kind,
      id,
      name,
      outcome,
      notes: said,
      secrets: [],
    });
    if (given === undefined) return { item: itemOf('failed', notes) };
    if (!FILE_NAME.test(id) || Buffer.byteLength(id) > LONGEST_ID)
      return { item: itemOf('failed', [`"${id}" can't be the name of a file`]) };
    if (Buffer.byteLength(given) > LARGEST_FILE)
      return { item: itemOf('failed', [`It is larger than ${formatSize(LARGEST_FILE)}`]) };
    const { text, secrets } =
      kind === 'agent'
        ? { text: given, secrets: undefined }
        : liftCredentials(given, entry.secretsOf ?? id, this.vault);
    const file = await draftFile(services, kind, scope, id, text);
    const obstacle = obstacleAt(file.file);
    if (obstacle) return { item: itemOf('failed', [obstacle]) };
    const present = services.catalog.shelves.file(kind, file.key);
    if (present && (await this.isSame(file, given, present)))
      return { item: itemOf('same', []), file: present, replaces: present.text };
    const { problems } = file.checked;
    if (problems)
      return {
        item: itemOf(
          'failed',
          problems.slice(0, MOST_PROBLEMS_SHOWN).map((problem) => wordsOf(problem, entry)),
        ),
      };
    const candidate = { file, replaces: present?.text, secrets, paused };
    if (this.proposed.get(`${kind} ${id}`) === text)
      return { ...candidate, item: itemOf('same', ['This version waits for your approval']) };
    const gaps = text.includes(LEFT_OUT) ? [`The export left a secret out where it says ${LEFT_OUT}`] : [];
    return {
      ...candidate,
      item: itemOf(present ? (this.overwrite ? 'overwrite' : 'clash') : 'add', [...notes, ...gaps]),
    };
  }

  /** By meaning, not layout. A file is also the same as its own export, which lacks its credentials. */
  private async isSame(file: DefinitionFile, given: string, present: DefinitionFile): Promise<boolean> {
    const says = ({ text, checked: { value } }: Pick<DefinitionFile, 'text' | 'checked'>): boolean =>
      text === file.text ||
      text === given ||
      (value !== undefined && isDeepStrictEqual(plain(value), plain(file.checked.value)));
    return (
      says(present) || says(await this.services.catalog.sources.check(present.kind, this.redact(present)))
    );
  }
}

/** As it would come from the cache, without the keys that are undefined. */
const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));
