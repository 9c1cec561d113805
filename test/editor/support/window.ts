import { join } from 'node:path';
import { ROOT } from '../../../scripts/lib/programs.js';
import { until } from '../../support/until.ts';

export const PATIENCE = 60_000;

/** Each theme's name, and the class that the workbench has while it shows. */
export const THEMES = {
  light: { name: 'Light Modern', className: 'vs' },
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  contrast: { name: 'Default High Contrast', className: 'hc-black' },
};

/** One editor window. `page` is Playwright's, and the methods that find something give its locators. */
export class EditorWindow {
  constructor({ page, close }, hosts) {
    this.page = page;
    this.closePage = close;
    this.hosts = hosts;
    page.setDefaultTimeout(PATIENCE / 2);
  }

  /** Waits for the extension host that starts after `known` others, and for our extension in it. */
  async attach(known) {
    this.host = await until(() => this.hosts[known], PATIENCE * 2);
    await this.evaluate(async (vscode) => {
      await vscode.extensions.getExtension('unprompted.unprompted')?.activate();
    });
  }

  /** Runs `code(vscode, argument, require)` in the extension host. It sees none of the test's variables. */
  evaluate(code, argument = undefined) {
    return this.host.evaluate(String(code), argument);
  }

  /** Runs a command by its id, and waits for its result. */
  command(id, ...args) {
    return this.evaluate((vscode, call) => vscode.commands.executeCommand(...call), [id, ...args]);
  }

  /** Runs a command by its title, as a user does. */
  async palette(title) {
    await this.command('workbench.action.quickOpen', `>${title}`);
    await this.pick(title);
  }

  quickPickRows() {
    return this.page.locator('.quick-input-widget .monaco-list-row');
  }

  pick(text) {
    return this.quickPickRows().filter({ hasText: text }).first().click();
  }

  /** Answers an input box. */
  async input(text) {
    const box = this.page.locator('.quick-input-widget .quick-input-box input');
    await box.fill(text);
    await box.press('Enter');
  }

  treeRows() {
    return this.page.locator('.part.sidebar .monaco-list-row');
  }

  treeRow(text) {
    return this.treeRows().filter({ hasText: text }).first();
  }

  /** Clicks one of the buttons that a row shows on hover. */
  async rowAction(text, label) {
    await this.treeRow(text).hover();
    await this.treeRow(text).getByRole('button', { name: label }).click();
  }

  /** The editor drops a tooltip when it redraws the row, so the pointer comes back until one stays. */
  tooltip(row, read) {
    return until(async () => {
      await this.page.mouse.move(0, 0);
      await row.locator('.label-name').hover({ position: { x: 5, y: 5 } });
      return this.page.locator('.monaco-hover:visible').evaluate(read, undefined, { timeout: 4000 });
    }, PATIENCE / 2);
  }

  statusItem(text) {
    return this.page.locator('.statusbar-item').filter({ hasText: text });
  }

  notifications() {
    return this.page.locator('.notifications-toasts .notification-list-item');
  }

  notification(text) {
    return this.notifications().filter({ hasText: text }).first();
  }

  /** A modal message. */
  dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  /** The content of the webview that is showing. */
  webview() {
    return this.page.locator('iframe.webview:visible').last().contentFrame().frameLocator('#active-frame');
  }

  setting(name, value) {
    return this.evaluate(
      (vscode, change) => vscode.workspace.getConfiguration().update(change.name, change.value, true),
      { name, value },
    );
  }

  async theme(theme) {
    await this.setting('workbench.colorTheme', THEMES[theme].name);
    await this.page.locator(`.monaco-workbench.${THEMES[theme].className}`).waitFor();
  }

  /** Trusts a workspace that was opened with `trusted: false`. The editor may restart the extension host. */
  async trust() {
    await this.command('workbench.trust.manage');
    await this.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await until(() => {
      if (this.host.isGone()) this.host = this.hosts.at(-1);
      return this.evaluate((vscode) => vscode.workspace.isTrusted);
    }, PATIENCE);
  }

  /** Writes test-results/NAME.png, and gives its path. */
  async screenshot(name) {
    const path = join(ROOT, 'test-results', `${name}.png`);
    await this.page.screenshot({ path });
    return path;
  }

  async reload() {
    const known = this.hosts.length;
    // The extension host ends before it can answer.
    this.command('workbench.action.reloadWindow').catch(() => {});
    await this.attach(known);
  }

  /** Resolves once its extension host has ended. */
  async close() {
    await this.closePage();
    await until(() => this.host.isGone(), PATIENCE);
  }
}
