import type { Idea } from '../ideas.ts';

export const FILE_IDEAS: Idea[] = [
  {
    id: 'downloads-organiser',
    title: 'Downloads organiser',
    summary: 'Sort each new download into a folder for its kind. Undo puts it back.',
    icon: 'folder-library',
    scope: 'home',
    needsModel: true,
    adjust: 'Change the folders to the ones that you use.',
    text: `name: Downloads organiser
when:
  folder: { path: "~/Downloads", events: added, settle: relaxed }
do:
  agent:
    instructions: |
      Move each new file into the subfolder that fits it: Documents, Images,
      Audio, Video, Archives or Installers. Keep its name. Leave a file where
      it is if you are unsure, and leave all other files alone.
      End with one line for each file that you moved.
    tools: [move_file]
`,
  },
  {
    id: 'screenshot-namer',
    title: 'Screenshot namer',
    summary: 'Rename each new screenshot after what it shows.',
    icon: 'device-camera',
    scope: 'home',
    needsModel: true,
    adjust:
      'Choose the folder where your screenshots land. The model has to read images, and is sent each one.',
    text: `name: Screenshot namer
when:
  folder:
    path: "~/Desktop"
    include: "Screenshot*.png" # a renamed file no longer matches
    events: added
    settle: patient
    per_file: true
do:
  agent:
    instructions: |
      Rename {{file.path}} after what the picture shows, in the same folder.
      Start with {{date}}, then three to six words in lower case, joined by
      hyphens. Keep the extension. Put no password or personal detail in it.
    attach: "{{file.path}}"
    tools: [move_file]
notify: on_failure
thread: new
limits: { steps: 5 }
`,
  },
  {
    id: 'notes-auto-commit',
    title: 'Notes auto-commit',
    summary: 'Commit your notes once you have stopped typing for five minutes.',
    icon: 'git-commit',
    scope: 'home',
    needsModel: false,
    adjust: 'Choose your notes folder. It has to be in a git repository. Nothing is pushed.',
    text: `name: Notes auto-commit
when:
  folder: { path: "~/Notes", recursive: true, settle: deferred }
do:
  steps:
    - id: add
      command: git add --all .
    - id: staged
      command: git diff --cached --name-only .
    - id: nothing
      if: { value: steps.staged.result, equals: "" }
      stop: skipped
      message: There was nothing to commit
    - id: commit
      command: git commit --message "Notes of {{date}} {{time}}" .
notify: on_failure
`,
  },
  {
    id: 'document-summaries',
    title: 'Summaries of new documents',
    summary: 'Get a summary of each document that you drop into a folder.',
    icon: 'file-text',
    scope: 'home',
    needsModel: true,
    adjust: 'Choose the folder to watch, and where the summaries go. The model is sent each document.',
    text: `name: Summaries of new documents
when:
  folder:
    path: "~/Documents/Inbox"
    include: ["*.pdf", "*.md", "*.txt"]
    events: added
    per_file: true
do:
  ask:
    prompt: |
      Summarise {{file.name}} in up to five points. Then list any deadlines,
      amounts to pay, and things that it asks me to do.
    attach: "{{file.path}}"
save: { path: "~/Documents/Summaries/{{date}} {{file.name}}.md", append: true }
thread: new
`,
  },
];
