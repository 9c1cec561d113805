/** The operating system's own notices. Text travels as arguments or variables, never inside a script. */
import type { Notice } from '../../schema/run.ts';
import { SECOND } from '../../schema/units.ts';
import { shorten } from '../../schema/words.ts';
import type { ChildOptions } from '../processes/child.ts';
import { runProcess } from '../processes/run-process.ts';
import type { Services } from '../services.ts';

const DEADLINE = 15 * SECOND;
const LONGEST_TEXT = 300;

const APPLE_SCRIPT =
  'on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run';
/** Windows shows a toast only for a registered application, so it goes under PowerShell's name. */
const TOAST_SCRIPT = [
  `$ErrorActionPreference = 'Stop'`,
  `$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]`,
  `$toast = $manager::GetTemplateContent('ToastText02')`,
  `$lines = $toast.GetElementsByTagName('text')`,
  `$null = $lines.Item(0).AppendChild($toast.CreateTextNode($env:NOTICE_TITLE))`,
  `$null = $lines.Item(1).AppendChild($toast.CreateTextNode($env:NOTICE_TEXT))`,
  String.raw`$manager::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe').Show([Windows.UI.Notifications.ToastNotification]::new($toast))`,
].join('; ');

function commandFor(title: string, text: string): Pick<ChildOptions, 'argv' | 'env'> {
  if (process.platform === 'darwin') return { argv: ['osascript', '-e', APPLE_SCRIPT, '--', title, text] };
  if (process.platform === 'win32') {
    const argv = ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command', TOAST_SCRIPT];
    return { argv, env: { NOTICE_TITLE: title, NOTICE_TEXT: text } };
  }
  // notify-send reads backslash escapes in the body, and the desktop then reads markup.
  const body = text
    .replaceAll('\\', '\\\\')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  return { argv: ['notify-send', '--app-name=Unprompted', '--', title, body] };
}

/** Several notices become one. Throws if the desktop does not take it. */
export async function showOnDesktop(services: Services, notices: Notice[]): Promise<void> {
  const titles = [...new Set(notices.map(({ title }) => title))].join(', ');
  const parts = notices.length === 1 ? [titles, notices[0]!.text] : [`${notices.length} notices`, titles];
  const [title, text] = parts.map((part) => shorten(part.replaceAll(/\p{Cc}/gu, ' '), LONGEST_TEXT));
  const command = commandFor(title!, text!);
  const signal = AbortSignal.timeout(DEADLINE);
  const { exitCode, output } = await runProcess(services, { ...command, cwd: services.home, signal });
  if (exitCode !== 0)
    throw new Error(`${command.argv[0]} exited with code ${exitCode}: ${shorten(output, 200)}`);
}
