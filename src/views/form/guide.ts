import * as vscode from 'vscode';
import type { GuideHost, GuideInput } from '../../schema/webview/guide.ts';
import { registerCommands } from '../commands.ts';
import type { Shell } from '../shell.ts';
import { Panels } from '../webview/panels.ts';

const TITLES = { how: 'How It Works', ideas: 'Automation Ideas' };

export function registerGuide(shell: Shell): void {
  const panels = new Panels<GuideInput, GuideHost>(shell.context, {
    type: 'unprompted.guide',
    bundle: 'guide',
    icon: 'lightbulb',
    identity: ({ page }) => page,
    attach: () => ({
      create: async (idea) => void (await vscode.commands.executeCommand('unprompted.create', { idea })),
      open: async (page) => open(page),
    }),
  });
  const open = (page: GuideInput['page']): void => void panels.open({ page }, TITLES[page]);
  registerCommands(shell, { howItWorks: () => open('how'), browseIdeas: () => open('ideas') });
}
