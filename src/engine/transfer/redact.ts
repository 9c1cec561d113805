/** A definition's text as it may leave this computer. */
import { SECRET_NAME } from '../../schema/identity.ts';
import type { DefinitionFile } from '../definitions/shelves.ts';
import type { Services } from '../services.ts';
import { storedToken } from '../triggers/webhook/address.ts';
import { escapePattern } from '../filters/patterns.ts';
import { liftCredentials, SECRET_WORDS } from './credentials.ts';
import { yamlOf } from './entry.ts';
import { hideInFreeText } from './free-text.ts';
import type { Vault } from './vault.ts';

/** Stands for a secret where none can be named: in a script, a prompt or a comment. It needs no quoting. */
export const LEFT_OUT = 'SECRET_LEFT_OUT';

/** In a file that is not valid YAML there is only the line to go by. */
const IN_BROKEN_FILE = new RegExp(
  `(?<=(?:${SECRET_WORDS}|key|auth)['"]?[:=]) *(?!.{0,20}\\{\\{ *secrets\\.)\\S.*|(?<=://)[^\\s/]+(?=@)`,
  'gi',
);

/** An editor's agent file has keys and tool names that ours don't. */
function textOf(file: DefinitionFile): string {
  const agent =
    /[/\\]\.github[/\\]agents[/\\][^/\\]+$/.test(file.file) &&
    (file as DefinitionFile<'agent'>).checked.value;
  if (!agent) return file.text.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n');
  const { instructions, ...head } = agent;
  return `---\n${yamlOf(head)}---\n${instructions}\n`;
}

export function redactor(services: Services, vault: Vault): (file: DefinitionFile) => string {
  const names = vault.sought();
  const tokens = services.automations.all().flatMap(({ source }) => storedToken(source.key, services) ?? []);
  const values = [...names.keys(), ...tokens].toSorted((a, b) => b.length - a.length);
  // A value's name is passed over, since it may contain the very word that is some secret.
  const known = new RegExp([String.raw`\{\{ *[\w.-]+ *\}\}`, ...values.map(escapePattern)].join('|'), 'g');
  const replaceKnown = (text: string, replace: (value: string) => string): string =>
    text.replace(known, (value) => (value.startsWith('{{') ? value : replace(value)));
  const nameIn = (text: string): string =>
    replaceKnown(text, (value) => {
      const name = names.get(value);
      return name && SECRET_NAME.test(name) && !name.includes('/') ? `{{secrets.${name}}}` : value;
    });

  return (file) => {
    let text = textOf(file);
    if (file.kind !== 'agent') {
      const lifted = liftCredentials(text, file.id, vault, nameIn);
      text = lifted.isRead ? lifted.text : text.replace(IN_BROKEN_FILE, ` ${LEFT_OUT}`);
      // One that was found in a header may stand in a comment too.
      for (const value of lifted.secrets.values())
        if (value.length >= 12) text = text.replaceAll(value, LEFT_OUT);
    }
    const hidden = replaceKnown(text, () => LEFT_OUT);
    // After "secret:" a webhook has a secret's name, which is no secret.
    const webhook =
      file.kind === 'automation'
        ? (file as DefinitionFile<'automation'>).checked.value?.when.webhook
        : undefined;
    const hide = (found: string): string =>
      [webhook?.secret, webhook?.verify_token].includes(found.replace(/^secrets\./, '')) ? found : LEFT_OUT;
    return hideInFreeText(hidden, hide);
  };
}
