import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { escapeXml, type Launch, type Manager } from './manager.ts';

const string = (text: string): string => `<string>${escapeXml(text)}</string>`;

export function launchd({ name, argv, env }: Launch): Manager {
  const label = `app.${name}`;
  const domain = `gui/${userInfo().uid}`;
  const file = join(homedir(), 'Library', 'LaunchAgents', `${label}.plist`);
  const variables = Object.entries(env).map(([variable, value]) => `<key>${variable}</key>${string(value)}`);
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key><array>${argv.map(string).join('')}</array>
  <key>EnvironmentVariables</key><dict>${variables.join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ExitTimeOut</key><integer>10</integer>
</dict>
</plist>
`;
  return {
    title: 'launchd',
    files: { [file]: text },
    start: [['launchctl', 'bootstrap', domain, file]],
    check: ['launchctl', 'print', `${domain}/${label}`],
    remove: [['launchctl', 'bootout', `${domain}/${label}`]],
  };
}
