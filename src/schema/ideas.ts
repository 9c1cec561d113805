import { FILE_IDEAS } from './ideas/files.ts';
import { PROJECT_IDEAS } from './ideas/project.ts';
import { WEB_IDEAS } from './ideas/web.ts';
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

export const IDEAS: Idea[] = [...WEB_IDEAS, ...FILE_IDEAS, ...PROJECT_IDEAS];
