import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Automation } from '../../../src/schema/files/automation.ts';
import type { Json } from '../../../src/schema/json.ts';
import type { ModelInfo } from '../../../src/schema/model.ts';
import type { ValueName } from '../../../src/schema/value-names.ts';
import type { Offers } from '../../../src/schema/webview/form.ts';
import { useKept } from '../../controls/index.ts';
import { valueAt, type Path } from './paths.ts';
import type { DraftState } from './state.ts';
import type { KnownWorkflow } from './workflows.ts';

/** What every field reads and changes. Values are as the file has them: unchecked, without defaults. */
export interface Form {
  draft: DraftState;
  /** Undefined while the draft has errors. */
  automation: Automation | undefined;
  get(path: Path): Json | undefined;
  /** Gives the value as it reads back from the new text. */
  set(path: Path, value: Json | undefined): Json | undefined;
  offers: Offers;
  models: ModelInfo[];
  workflows: KnownWorkflow[];
  /** What conditions can read, and what the action can. */
  eventNames: ValueName[];
  valueNames: ValueName[];
}

export const FormContext = createContext<Form>(undefined as never);

export const useForm = (): Form => useContext(FormContext);

/** Swaps the setting for one of another kind. What was typed for a kind comes back if it is chosen again. */
export function useKindSwitch(path: Path, kind: string): (next: string, fresh: Json | undefined) => void {
  const { get, set } = useForm();
  const [shelved, setShelved] = useKept<Record<string, Json | undefined>>(`kinds:${path.join('.')}`, {});
  return (next, fresh) => {
    setShelved({ ...shelved, [kind]: get(path) });
    set(path, valueAt(shelved, [next]) ?? fresh);
  };
}
