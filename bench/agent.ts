import { BY_HAND } from '../test/support/engine.ts';
import { tempFolder } from '../test/support/folders.ts';
import { startModelServer } from '../test/support/model-server.ts';
import { serve } from '../test/support/processes.ts';
import { cleanUp, heading, median, repeat, row } from './lib/measure.ts';

heading('Steps', 'Transcript, KB', 'A step in the first run, ms', 'In later runs, ms');
for (const [steps, fileSize] of [
  [30, 20],
  [30, 7000],
  [300, 7000],
]) {
  const cwd = tempFolder({ 'notes.txt': 'Some words.\n'.repeat(fileSize / 12) });
  const readNotes = { calls: [{ name: 'read_file', input: { path: 'notes.txt' } }] };
  const model = await startModelServer(({ results }) => (results.length < steps - 1 ? readNotes : 'Done'));
  const automation = {
    when: BY_HAND,
    do: { agent: { instructions: 'Read the notes' }, cwd },
    limits: { steps, tokens: 1_000_000_000 },
  };
  const { api } = await serve(tempFolder({ ...model.files, 'automations/agent.yaml': automation }));
  // The scripted model answers at once, and the little time that it takes counts as ours.
  const [first, ...later] = await repeat(steps > 30 ? 2 : 6, async () => {
    model.requests.length = 0;
    const run = await api.waitFor((await api.runNow('agent')).id);
    if (run.status !== 'ran') throw new Error(run.error);
    return (Date.parse(run.finished_at) - Date.parse(run.started_at)) / steps;
  });
  row(steps, model.requests.at(-1).text.length / 1024, first, median(later));
  await cleanUp();
}
row('Target at 30', '200', '', 'under 10');
