import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Launch, Manager } from './manager.ts';

/** systemd reads C escapes in quotes, and `%` as the start of a specifier. */
const quoted = (text: string): string => JSON.stringify(text).replaceAll('%', '%%');

export function systemd({ name, argv: [program, ...args], env }: Launch): Manager {
  const unit = `${name}.service`;
  const systemctl = (...words: string[]): string[] => ['systemctl', '--user', ...words];
  const text = [
    '[Unit]',
    'Description=Unprompted automations',
    'StartLimitIntervalSec=0',
    '',
    '[Service]',
    // Variables are filled in only in the arguments.
    `ExecStart=${[program!, ...args.map((word) => word.split('$').join('$$'))].map(quoted).join(' ')}`,
    ...Object.entries(env).map(([variable, value]) => `Environment=${quoted(`${variable}=${value}`)}`),
    'Restart=always',
    'RestartSec=2',
    // The engine ends its runs' processes itself, and records them as interrupted.
    'KillMode=mixed',
    'TimeoutStopSec=10',
    '',
    '[Install]',
    'WantedBy=default.target',
    '',
  ].join('\n');
  return {
    title: 'systemd',
    files: {
      [join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user', unit)]: text,
    },
    start: [systemctl('daemon-reload'), systemctl('enable', '--now', unit)],
    check: systemctl('is-active', '--quiet', unit),
    remove: [systemctl('disable', '--now', unit)],
  };
}
