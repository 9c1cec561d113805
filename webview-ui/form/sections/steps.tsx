import type { JSX } from 'preact';
import { describeAction, describeCondition } from '../../../src/schema/sentence.ts';
import { stepNamesOf } from '../../../src/schema/value-names.ts';
import { capitalised } from '../../../src/schema/words.ts';
import { Link } from '../../controls/index.ts';
import { useForm } from '../draft/context.ts';
import { listFrom, valueAt, type Path } from '../draft/paths.ts';
import { Text } from '../fields/text.tsx';
import { host } from '../host.ts';
import { usePromptValues } from './models.tsx';

const PATH = ['do', 'steps'];

/** The one setting of a step that people adjust. */
const MAIN_TEXTS: { path: Path; label: string; rows?: number; code?: boolean }[] = [
  { path: ['ask', 'prompt'], label: 'Prompt', rows: 4 },
  { path: ['agent', 'instructions'], label: 'Instructions', rows: 4 },
  { path: ['command'], label: 'Command', code: true },
  { path: ['shell'], label: 'Script', rows: 3, code: true },
  { path: ['http', 'url'], label: 'URL' },
];

/** Steps written in place. Their order and their other settings are edited in the file. */
export function Steps(): JSX.Element {
  const { get, draft, automation } = useForm();
  const { file } = draft;
  const values = usePromptValues();
  const steps = listFrom(get(PATH));
  const ids = steps.map((step) => String(valueAt(step, ['id']) ?? ''));
  return (
    <>
      {steps.map((step, index) => {
        const main = MAIN_TEXTS.find(({ path }) => typeof valueAt(step, path) === 'string');
        const checked = automation?.do?.steps?.[index];
        const conditions = checked?.if?.map((condition) => describeCondition(condition)).join(' and ');
        return (
          <div key={index} class="card stack" role="group" aria-label={`Step ${ids[index]}`}>
            <h3>
              {index + 1}. {ids[index]}
              {conditions && <span class="muted">, only if {conditions}</span>}
            </h3>
            {main ? (
              <Text
                {...main}
                path={[...PATH, index, ...main.path]}
                required
                values={[...ids.slice(0, index).flatMap((id) => stepNamesOf(id)), ...values]}
              />
            ) : (
              checked && <p>{capitalised(describeAction(checked))}</p>
            )}
          </div>
        );
      })}
      <p class="hint">
        {file ? (
          <Link onClick={() => host.command('openFile', file.key)}>
            Add, move or remove steps in the file
          </Link>
        ) : (
          'To add, move or remove steps, save and then open the file.'
        )}
      </p>
    </>
  );
}
