import { CHANGING_TOOLS, EDITOR_EVENTS, READ_ONLY_TOOLS, WEBHOOK_PROVIDERS } from '../../schema/kinds.ts';

/** The file format, short enough for a small local model. What it gets wrong, the checks explain to it. */
export const FORMAT_GUIDE = `An automation has the keys name, when, only_when, do, notify and save. Only "when" is required.

"when" holds exactly one trigger. After the arrow are the {{values}} that it gives.
- schedule: { every: "15m" } or { once: "2030-01-31 09:00" } or { cron } or { repeat: hourly|daily|weekly|monthly|yearly, at: "08:00", on: [monday] }, with an optional timezone
- folder: { path, recursive, events: [added, changed, removed], include: ["*.pdf"], per_file } -> folder.changed_paths; with per_file, file.path and file.name
- webhook: { provider: ${WEBHOOK_PROVIDERS.join('|')}, secret: SECRET_NAME } -> webhook.body.FIELD, webhook.event_type
- feed: { url, every } -> feed.item.title, feed.item.link, feed.item.content
- page: { url, selector, every } -> page.text, page.diff
- stream: { url } -> sse.data
- run_failed: { automations } -> failure.error, failure.output, failure.automation
- app: { events: [started] }
- editor: { event: ${EDITOR_EVENTS.join('|')} } -> editor.changed_paths
- after: { automation } -> after.result
Every run has text (the event), date, time and previous.result. Beside "when", batch: { cron } collects events into batch.items.

"only_when" lists conditions: { value: NAME, contains|equals|matches|glob|above|below|exists: X }, { not: C }, { any: [C] }, { between: "09:00-17:00" }, { command }.

"do" holds one action, and beside it optionally cwd, env, stdin and hosts.
- command: "git log --oneline" (no shell, so no pipes)
- shell: "a script" (no {{values}} in it; pass them in env)
- ask: { prompt, attach, returns: { field: string|number|boolean|list } } (one answer; it can't browse or read files)
- agent: { instructions, tools, folders } (it always has ${READ_ONLY_TOOLS.join(', ')}, and fetches only hosts that are named in its instructions or in hosts; tools can add ${CHANGING_TOOLS.join(', ')} or { run: "git log *" })
- http: { url, method, headers, json }
- task: "label of a VS Code task"
- workflow: { name, inputs }
- steps: [STEP]
A STEP has an id and one action other than steps, and optionally if (conditions), for_each (gives item), on_error: continue. Later steps read steps.ID.result, .status, .exit_code and .output.
A workflow has name, description, inputs: { NAME: { type, required, default } }, steps and output. Its steps read inputs.NAME, not the trigger's values.

"notify" is always, on_change, on_failure, never, available, significant, { below: N, currency } or { above: N, currency }.
"save" is { path, append }.
Secrets are written {{secrets.NAME}}, only in env, http and headers. Grant the fewest tools that do the job. Never set allow_untrusted_input.`;
