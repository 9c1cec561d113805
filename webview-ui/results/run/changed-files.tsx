import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../../src/schema/errors.ts';
import type { ChangedFile } from '../../../src/schema/rpc/models.ts';
import { isOver, type Run } from '../../../src/schema/run.ts';
import { Banner, Button, Icon, Link } from '../../controls/index.ts';
import { useReloading, useTask } from '../hooks.ts';
import { ErrorBanner } from '../status.tsx';
import { linesOfPatch } from '../text/diff-lines.ts';
import { counted } from '../text/format.ts';
import { fileName, sharedFolder } from '../text/paths.ts';
import { DiffCounts, DiffView } from './diff-view.tsx';
import { host } from './host.ts';
import { Disclosure } from './parts.tsx';

const CHANGES: Record<ChangedFile['change'], { icon: string; label: string }> = {
  added: { icon: 'diff-added', label: 'Added' },
  changed: { icon: 'diff-modified', label: 'Changed' },
  moved: { icon: 'diff-renamed', label: 'Moved' },
  deleted: { icon: 'diff-removed', label: 'Deleted' },
};

/** `changes` counts the transcript's file entries: each new one is a reason to list again. */
export function ChangedFiles({ run, changes }: { run: Run; changes: number }): JSX.Element {
  const [listed, setListed] = useState<{ files: ChangedFile[]; error?: string }>({ files: [] });
  const [kept, setKept] = useState<{ path: string; why: string }[]>([]);
  const task = useTask();
  const { files } = listed;
  const undone = files.length > 0 && files.every((file) => file.undone);

  const reload = useReloading(`${changes} ${run.status}`, async (signal) => {
    const answer = await host.changedFiles(run.id).then(
      (found) => ({ files: found }),
      (error: unknown) => ({ files, error: messageOf(error) }),
    );
    if (!signal.aborted) setListed(answer);
  });
  const undo = (): void => task.start(async () => setKept((await host.undo(run.id).finally(reload)).kept));

  const folder = sharedFolder(files.flatMap(({ path, from }) => [path, from ?? path]));

  if (files.length === 0) return <ErrorBanner error={listed.error} />;
  return (
    <div class="card" role="group" aria-label="Changed files">
      <div class="card-heading">
        <h3 aria-live="polite">{undone ? 'Changes undone' : `${counted(files.length, 'file')} changed`}</h3>
        {isOver(run) && !undone && (
          <Button secondary icon="discard" onClick={undo}>
            Undo
          </Button>
        )}
      </div>
      {files.map((file, index) => (
        <FileRow key={index} file={file} folder={folder} open={files.length === 1} />
      ))}
      <ErrorBanner error={task.error ?? listed.error} />
      {kept.length > 0 && (
        <Banner kind="warning">
          {kept.map(({ path, why }) => (
            <p key={path} title={path}>
              {fileName(path)} was left as it is. {why}
            </p>
          ))}
        </Banner>
      )}
    </div>
  );
}

function FileRow({ file, folder, open }: { file: ChangedFile; folder: string; open: boolean }): JSX.Element {
  const { path, from, change, diff, undone } = file;
  const lines = useMemo(() => (diff === null ? [] : linesOfPatch(diff)), [diff]);
  const task = useTask();
  const { icon, label } = CHANGES[change];
  const name = fileName(path);
  const gone = change === (undone ? 'added' : 'deleted');
  const presentPath = undone && from ? from : path;
  return (
    <Disclosure
      icon={<Icon name={icon} label={label} class={`file-${change}`} />}
      title={<span title={path}>{path.slice(folder.length)}</span>}
      summary={from && `from ${from.slice(folder.length)}`}
      aside={undone ? 'Undone' : lines.length > 0 ? <DiffCounts lines={lines} /> : label}
      open={open && !undone && lines.length > 0}
    >
      {() => (
        <>
          {lines.length > 0 && <DiffView lines={lines} label={`Changes to ${name}`} />}
          {lines.length === 0 && (
            <p class="muted">
              {from ? `Moved from ${from} to ${path}` : `${label} ${path}, with no text to compare`}
            </p>
          )}
          {!gone && (
            <p>
              <Link onClick={() => task.start(() => host.openFile(presentPath))}>Open file</Link>
            </p>
          )}
          <ErrorBanner error={task.error} />
        </>
      )}
    </Disclosure>
  );
}
