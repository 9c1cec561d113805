import type { Idea } from '../ideas.ts';

export const PROJECT_IDEAS: Idea[] = [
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
  {
    id: 'weekly-release-notes',
    title: 'Weekly release notes',
    summary: "Every Friday, draft release notes from the week's commits.",
    icon: 'megaphone',
    scope: 'workspace',
    needsModel: true,
    text: `name: Weekly release notes
when:
  schedule: { repeat: weekly, on: friday, at: "15:00" }
do:
  steps:
    - id: log
      command: git log --since=1.week --no-merges "--format=%h %s%n%b"
    - id: quiet
      if: { value: steps.log.result, equals: "" }
      stop: skipped
      message: Nothing was committed this week
    - id: write
      ask:
        prompt: |
          Write release notes in Markdown for the people who use this project,
          under the headings Added, Changed and Fixed. Leave out what they
          would not notice, and claim nothing that the commits do not say.

          {{steps.log.result}}
save: { path: "release-notes/{{date}}.md", append: true }
`,
  },
  {
    id: 'weekly-git-report',
    title: 'Weekly git report',
    summary: 'Every Monday, a short account of who worked on what.',
    icon: 'graph',
    scope: 'workspace',
    needsModel: true,
    text: `name: Weekly git report
when:
  schedule: { repeat: weekly, on: monday, at: "09:00" }
do:
  steps:
    - id: log
      command: git log --all --since=1.week --no-merges --shortstat "--format=%an, %as, %s"
    - id: quiet
      if: { value: steps.log.result, equals: "" }
      stop: skipped
      message: Nothing was committed last week
    - id: write
      ask:
        prompt: |
          Report on last week in this repository, in under 200 words: the main
          lines of work, who did them, and what looks unfinished.

          {{steps.log.result}}
`,
  },
  {
    id: 'nightly-tests',
    title: 'Nightly tests',
    summary: 'Run the tests every night. A model is asked only when they fail.',
    icon: 'beaker',
    scope: 'workspace',
    needsModel: true,
    adjust: "Put in your project's test command.",
    text: `name: Nightly tests
when:
  schedule: { repeat: daily, at: "02:00" }
do:
  steps:
    - id: test
      command: npm test
      env: { CI: "true" } # keeps test runners out of watch mode
      timeout: 25m
      on_error: continue
    - id: triage
      if: { value: steps.test.status, equals: failed }
      ask:
        prompt: |
          The nightly tests failed. In three sentences, say what failed, the
          likely cause, and where to look first.

          {{steps.test.error}}
          {{steps.test.output}}
    - id: report
      if: { value: steps.test.status, equals: failed }
      stop: failed
      message: "{{steps.triage.result}}"
notify: on_failure
`,
  },
  {
    id: 'pull-request-review',
    title: 'Pull request review',
    summary: 'A first review of each pull request, for your eyes only.',
    icon: 'git-pull-request',
    scope: 'home',
    needsModel: true,
    adjust:
      'Put in your OWNER/REPO, set the secret GITHUB_TOKEN to a token that can read its pull requests, and add the webhook on GitHub.',
    text: `name: Pull request review
when:
  webhook: { provider: github }
only_when:
  - { value: webhook.event_type, equals: pull_request }
  - { value: webhook.body.action, matches: "^(opened|reopened|synchronize|ready_for_review)$" }
  - not: { value: webhook.body.pull_request.draft, equals: true }
do:
  steps:
    - id: diff
      http:
        url: "https://api.github.com/repos/OWNER/REPO/pulls/{{webhook.body.number}}"
        headers:
          Accept: application/vnd.github.diff
          Authorization: "Bearer {{secrets.GITHUB_TOKEN}}"
    - id: review
      ask:
        prompt: |
          Review the pull request {{webhook.body.pull_request.title}}. List
          bugs, security risks and missing tests, the worst first, each with
          its file and line. Pass over style. If it looks sound, say so.

          {{steps.diff.result}}
  output: "{{webhook.body.pull_request.html_url}}\\n\\n{{steps.review.result}}"
queue: { keep: latest, key: "{{webhook.body.number}}" }
`,
  },
  {
    id: 'install-after-pull',
    title: 'Install after a pull',
    summary: 'Install dependencies when a pull or a checkout changes the lockfile.',
    icon: 'cloud-download',
    scope: 'workspace',
    needsModel: false,
    adjust: 'For another package manager, change the lockfile and the command.',
    text: `name: Install after a pull
when:
  editor: { event: git_head_changed }
only_when:
  - { value: editor.changed_paths, glob: package-lock.json }
do:
  # Without scripts, checking out a stranger's branch runs none of their code.
  command: npm install --ignore-scripts --no-save
queue: { keep: latest }
`,
  },
  {
    id: 'suggest-tools',
    title: 'Suggest extensions and MCP servers',
    summary: 'Once a month, find tools that suit this workspace. It starts turned off.',
    icon: 'extensions',
    scope: 'workspace',
    needsModel: true,
    adjust: "Turn it on when you want it. The model reads the project's files, and installs nothing.",
    text: `name: Suggest extensions and MCP servers
enabled: false
when:
  schedule: { repeat: monthly, on: 1, at: "10:00" }
do:
  agent:
    instructions: |
      Look at this project's manifests and settings to learn what it is built
      with. Suggest up to three VS Code extensions and two MCP servers that
      would help, each with its publisher and one line on why. Name only ones
      that you are sure exist. Leave out those in .vscode/extensions.json and
      .vscode/mcp.json, and those in your memory. Add what you suggest to your
      memory. If there is nothing new to suggest, say so.
notify: always
`,
  },
];
