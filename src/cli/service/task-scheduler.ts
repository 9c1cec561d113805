import { userInfo } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { escapeXml, type Launch, type Manager } from './manager.ts';

/** Inside quotes in a batch file, only `%` is special. */
const quoted = (text: string): string => `"${text.replaceAll('%', '%%')}"`;

export function taskScheduler({ name, argv, env, folder }: Launch): Manager {
  const account = userInfo().username;
  const user = escapeXml(process.env.USERDOMAIN ? `${process.env.USERDOMAIN}\\${account}` : account);
  const task = `${name}-${account}`;
  const definition = join(folder, 'task.xml');
  // A task can't set variables, so a batch file does. Code page 65001 lets it hold any path.
  const variables = Object.entries(env).map(([variable, value]) => `set ${quoted(`${variable}=${value}`)}`);
  const batch = [
    '@echo off',
    'chcp 65001 >nul',
    ...variables,
    `${argv.map(quoted).join(' ')} & exit`,
    '',
  ].join('\r\n');
  // The repeating trigger starts it again after it has ended, and is ignored while it runs.
  // It runs outside the service's folder, since Windows can't remove a folder that a process is in.
  const xml = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <LogonTrigger><UserId>${user}</UserId></LogonTrigger>
    <TimeTrigger><Repetition><Interval>PT1M</Interval></Repetition><StartBoundary>2020-01-01T00:00:00</StartBoundary></TimeTrigger>
  </Triggers>
  <Principals><Principal id="Author"><UserId>${user}</UserId><LogonType>InteractiveToken</LogonType></Principal></Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>conhost.exe</Command>
      <Arguments>--headless cmd.exe /d /c .\\${basename(folder)}\\start.cmd</Arguments>
      <WorkingDirectory>${escapeXml(dirname(folder))}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`;
  return {
    title: 'Task Scheduler',
    files: { [join(folder, 'start.cmd')]: batch, [definition]: Buffer.from(`\uFEFF${xml}`, 'utf16le') },
    start: [
      ['schtasks', '/Create', '/F', '/TN', task, '/XML', definition],
      ['schtasks', '/Run', '/TN', task],
    ],
    check: ['schtasks', '/Query', '/TN', task],
    // The service itself ends when it finds its record gone.
    remove: [['schtasks', '/Delete', '/F', '/TN', task]],
  };
}
