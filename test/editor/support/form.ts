/** Drives the automation form in a real editor. */
export class FormDriver {
  constructor(window) {
    this.window = window;
    this.view = window.webview();
  }

  /** Closes every editor, runs the command, and waits for the page with this heading. */
  static async open(window, heading, command, argument) {
    await window.command('workbench.action.closeAllEditors');
    await window.command(`unprompted.${command}`, argument);
    const form = new FormDriver(window);
    await form.heading(heading).waitFor();
    return form;
  }

  heading(name) {
    return this.view.getByRole('heading', { name, level: 1 });
  }

  region(name) {
    return this.view.getByRole('region', { name, exact: true });
  }

  field(name) {
    return this.view.getByRole('textbox', { name, exact: true });
  }

  button(name) {
    return this.view.getByRole('button', { name, exact: true });
  }

  checkbox(name) {
    return this.view.getByRole('checkbox', { name, exact: true });
  }

  dropdown(name) {
    return this.view.getByRole('combobox', { name, exact: true });
  }

  /** What stands beside the buttons: why Save is disabled, or that it is saved. */
  status(text) {
    return this.view.locator('.action-bar [role=status]').filter({ hasText: text });
  }

  async choose(name, option) {
    const dropdown = this.dropdown(name).last();
    await dropdown.click();
    await dropdown.getByRole('option', { name: option }).first().click();
  }

  /** Skips the pointer's scrolling and waiting, for tests that make many choices. */
  chooseAtOnce(name, option) {
    const options = this.view.locator(`vscode-dropdown[aria-label="${name}"] > vscode-option`);
    return options
      .filter({ hasText: option })
      .first()
      .evaluate(async (element) => {
        element.parentElement.click();
        element.click();
        await new Promise(requestAnimationFrame);
      });
  }

  async tabTo(target) {
    await target.waitFor();
    for (let presses = 0; presses < 40; presses++) {
      if (await target.evaluate((element) => element.matches(':focus'))) return;
      await this.window.page.keyboard.press('Tab');
    }
    throw new Error(`Tab never reached ${target}`);
  }

  /** The draft as it would be saved. */
  text() {
    return this.view.locator('.review .fold pre').textContent();
  }

  async save() {
    await this.button('Save').click();
    await this.status('Saved').waitFor();
  }
}
