import { UserError } from '../../../schema/errors.ts';
import type { TriggerSettings } from '../../../schema/kinds.ts';
import { watchedFolderOf } from '../../definitions/definition.ts';
import type { TriggerModule } from '../trigger.ts';
import { folderValues } from './changes.ts';
import { FolderWatch } from './watch.ts';

export const trigger: TriggerModule<TriggerSettings<'folder'>> = {
  async start(settings, context) {
    const watch = new FolderWatch(settings, context);
    await watch.check();
    return watch;
  },

  runNow({ per_file: perFile }, { automation }) {
    // With the file's name left out, a path built from it would name the whole folder.
    if (perFile)
      throw new UserError(
        `${automation.id} runs once for each file. Put a file in its folder, or replay a past run`,
      );
    return { values: { ...folderValues(watchedFolderOf(automation)!, []), text: 'Run by hand' } };
  },
};
