import type * as vscode from 'vscode';
import { oneLine, plainMarkdown } from '../text.ts';
import { tooltipOf, WARNING, type TreeNode } from './tree.ts';

/** A problem, which leads to where it can be mended. */
export function problemNode(problem: string, command: string, ...args: unknown[]): TreeNode {
  return {
    item: (): vscode.TreeItem => ({
      label: oneLine(problem.replace(/^line/, 'Line')),
      iconPath: WARNING,
      command: { title: 'Mend', command, arguments: args },
    }),
    tooltip: () => tooltipOf([plainMarkdown(problem)]),
  };
}
