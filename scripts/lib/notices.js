import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

const RULE = '-'.repeat(80);

/** Code that a package has copied into itself has no manifest, and counts as that package's. */
function packageOf(file) {
  const [folder, parent] = /^([^:]*)node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [];
  return !folder || existsSync(join(folder, 'package.json')) ? folder : packageOf(parent);
}

async function noticeOf(folder) {
  const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const entries = await readdir(folder, { withFileTypes: true });
  const files = entries.filter(
    (entry) => entry.isFile() && /^(?:licen[sc]e|copying|notice)/i.test(entry.name),
  );
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file.name), 'utf8')));
  return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts.map((text) => text.trim())].join(
    '\n\n',
  );
}

/** The licence of every package that these esbuild results took code or assets from. */
export async function thirdPartyNotices(results) {
  const inputs = results.flatMap(({ metafile }) =>
    Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs)),
  );
  const folders = new Set(inputs.flatMap((file) => packageOf(file) ?? []));
  const notices = new Set(await Promise.all([...folders].map(noticeOf)));
  return `${['Unprompted includes the following software.', ...[...notices].toSorted()].join(`\n\n${RULE}\n\n`)}\n`;
}
