/** Takes the README's screenshots in a real editor, whose home has a month of real runs behind it. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { register } from 'tsx/esm/api';
import { ROOT } from './lib/programs.js';
import { fail, node } from './lib/steps.js';
import { PROJECT } from './screenshots/demo.js';

register();
const { startEditor } = await import('../test/editor/support/editor.ts');
const { liveAMonth } = await import('./screenshots/month.js');

const IMAGES = join(ROOT, 'docs/images');
const SETTINGS = {
  'window.title': 'Unprompted',
  'window.commandCenter': false,
  'workbench.layoutControl.enabled': false,
  'chat.disableAIFeatures': true,
};

/** Each opens a view and waits until it is drawn. */
const SCENES = {
  async run(window, api) {
    const [newest] = await api.history({ automation: 'release-notes', limit: 1 });
    await window.command('unprompted.openRun', newest.id);
    await window.webview().locator('.diff').waitFor();
  },
  async history(window) {
    await window.command('unprompted.showHistory', { automation: 'home:price-watch' });
    await window.webview().locator('.chart').first().waitFor();
  },
  async form(window) {
    await window.command('unprompted.edit', 'home:price-watch');
    await window
      .webview()
      .getByText(/next .*runs/i)
      .first()
      .waitFor();
  },
};

if (!(await node(['scripts/build.js']))) fail('The build failed.');
mkdirSync(IMAGES, { recursive: true });
const editor = await startEditor({
  files: PROJECT,
  settings: SETTINGS,
  models: [],
  viewport: { width: 1200, height: 900 },
});
let model;
try {
  model = await liveAMonth(editor);
  const window = await editor.open();
  const api = await editor.connect();
  await window.command('workbench.view.extension.unprompted');
  for (const theme of ['dark', 'light']) {
    await window.theme(theme);
    for (const [name, show] of Object.entries(SCENES)) {
      await window.command('workbench.action.closeAllEditors');
      await show(window, api);
      await window
        .webview()
        .locator('body')
        .evaluate((body) => body.ownerDocument.fonts.ready);
      await window.command('notifications.clearAll');
      const path = join(IMAGES, `${name}-${theme}.png`);
      await window.page.screenshot({ path });
      console.log(path);
    }
  }
} finally {
  await editor.stop();
  await model?.close();
}
