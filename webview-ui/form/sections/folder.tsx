import type { JSX } from 'preact';
import { SETTLE_TIERS } from '../../../src/schema/defaults.ts';
import { formatDuration } from '../../../src/schema/units.ts';
import { capitalised } from '../../../src/schema/words.ts';
import type { Choice } from '../../controls/index.ts';
import { useForm } from '../draft/context.ts';
import type { Path } from '../draft/paths.ts';
import { choicesOf, Flag, Flags, Picker } from '../fields/choice.tsx';
import { commas, word } from '../fields/codecs.ts';
import { Columns } from '../fields/layout.tsx';
import { FolderPath, Text } from '../fields/text.tsx';

const at = (key: string): Path => ['when', 'folder', key];

type Tier = keyof typeof SETTLE_TIERS;
const SUITS: Record<Tier, string> = {
  fast: 'a screenshot or one small file',
  balanced: 'most folders',
  patient: 'downloads and batches of files',
  relaxed: 'notes that you are still writing',
  deferred: 'a long stretch of editing',
  extended: 'slow copies and syncing',
};
export const TIERS = (Object.keys(SUITS) as Tier[]).map((value) => ({
  value,
  label: `${capitalised(value)}, ${formatDuration(SETTLE_TIERS[value])}`,
}));
const FOLDER_TIERS = TIERS.map(({ value, label }) => ({ value, label: `${label}: ${SUITS[value]}` }));
const EVENTS = { added: 'Added', changed: 'Changed', removed: 'Removed' };

export function Settle({ path, tiers }: { path: Path; tiers: Choice[] }): JSX.Element {
  const { get, set } = useForm();
  const written = word.show(get(path) ?? 'balanced');
  const tier = Object.hasOwn(SUITS, written) ? written : 'custom';
  return (
    <Columns>
      <Picker
        label="Wait for changes to settle"
        value={tier}
        options={[...tiers, { value: 'custom', label: 'Another length of time' }]}
        onChange={(next) => set(path, next === 'custom' ? '30s' : next === 'balanced' ? undefined : next)}
      />
      {tier === 'custom' && <Text path={path} label="Quiet for" required />}
    </Columns>
  );
}

export function Folder(): JSX.Element {
  return (
    <>
      <FolderPath path={at('path')} label="Folder" required placeholder="~/Downloads" />
      <Columns>
        <Text
          path={at('include')}
          label="Only these files"
          codec={commas}
          placeholder="All; or *.pdf, *.png"
        />
        <Flags
          path={at('events')}
          label="That are"
          options={choicesOf(EVENTS)}
          fallback={Object.keys(EVENTS)}
        />
      </Columns>
      <Settle path={at('settle')} tiers={FOLDER_TIERS} />
      <div class="flags">
        <Flag path={at('recursive')} label="Include subfolders" />
        <Flag path={at('per_file')} label="Run once for each file" />
      </div>
    </>
  );
}

export function FolderAdvanced(): JSX.Element {
  return (
    <Text
      path={at('exclude')}
      label="Leave out these files"
      codec={commas}
      hint="Temporary files, unfinished downloads, .git and node_modules are left out already."
    />
  );
}
