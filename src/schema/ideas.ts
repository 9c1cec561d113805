import type { LibraryFile } from './rpc/automations.ts';

/** A ready-made automation that the user can check, adjust and save. */
export interface Idea {
  id: string;
  title: string;
  summary: string;
  /** A codicon's name. */
  icon: string;
  /** Where it belongs: one that works on a project is saved to a workspace. */
  scope: 'home' | 'workspace';
  needsModel: boolean;
  /** What the user should change before saving, if anything. */
  adjust?: string;
  text: string;
  library?: LibraryFile[];
}

export const IDEAS: Idea[] = [
  {
    id: 'weekly-git-log',
    title: "The week's commits",
    summary: 'Every Friday, list what was committed.',
    icon: 'git-commit',
    scope: 'workspace',
    needsModel: false,
    text: `name: The week's commits
when:
  schedule: { repeat: weekly, on: friday, at: "16:00" }
do:
  command: git log --since=1.week --oneline
notify: always
`,
  },
];
