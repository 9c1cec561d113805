/** The made-up project, automations and model answers in the screenshots. */
import { join } from 'node:path';

export const PROJECT = {
  'CHANGELOG.md': '# Changelog\n\n## 2.3.0\n\n- Export a report as CSV.\n',
  'merged.txt': 'Add offline mode\nFix rounding of totals in yen\nDrop Node 18\n',
  'inbox/.keep': '',
};

const NEW_NOTES = `## 2.4.0

- Work offline, and sync when you are back.
- Totals in yen are no longer rounded twice.
- Node 20 or later is needed.

## 2.3.0`;

const SUMMARY = `I drafted **2.4.0** from this week's three merges. One needs your eye.
Dropping Node 18 is a breaking change, so this may have to be \`3.0.0\`.`;

/** By days ago. On a day with none, the shop is closed. */
const PRICES = [
  479,
  489,
  519,
  519,
  529,
  null,
  529,
  549,
  549,
  539,
  539,
  559,
  569,
  569,
  549,
  549,
  579,
  579,
  599,
  589,
];

const hosts = ['shop.example'];

export const automationsIn = (workspace) => ({
  'price-watch': {
    name: 'Espresso machine price',
    when: { schedule: { repeat: 'daily', at: '08:00' } },
    do: {
      agent: { instructions: 'Find the price of the Aria espresso machine at https://shop.example/aria' },
      hosts,
    },
    notify: { below: 500, currency: 'EUR' },
  },
  'release-notes': {
    name: 'Weekly release notes',
    when: { schedule: { repeat: 'weekly', on: 'friday', at: '16:00' } },
    do: {
      agent: {
        instructions: "Add this week's merges to the changelog, in words for users.",
        tools: ['edit_file'],
      },
      cwd: workspace,
    },
  },
  'morning-brief': {
    name: 'Morning brief',
    when: { schedule: { cron: '30 7 * * 1-5' } },
    do: { ask: { prompt: 'Write my brief for {{date}}.' } },
  },
  'new-documents': {
    name: 'Summarise new documents',
    when: { folder: { path: join(workspace, 'inbox'), per_file: true, include: '*.pdf' } },
    do: { ask: { prompt: 'Summarise this in five lines.', attach: '{{file.path}}' } },
  },
  'install-after-pull': {
    name: 'Install after a pull',
    when: { editor: { event: 'git_head_changed' } },
    do: { command: 'npm ci', cwd: workspace },
  },
});

function releaseNotes({ results }) {
  const edit = { path: 'CHANGELOG.md', old_text: '## 2.3.0', new_text: NEW_NOTES };
  if (results.length === 0) {
    return { calls: ['merged.txt', 'CHANGELOG.md'].map((path) => ({ name: 'read_file', input: { path } })) };
  }
  return results.length === 2 ? { calls: [{ name: 'edit_file', input: edit }] } : { text: SUMMARY };
}

function price(daysAgo) {
  const amount = daysAgo < PRICES.length ? PRICES[daysAgo] : 599;
  if (amount === null) return { status: 400, error: 'The page is too long for this model' };
  return {
    json: {
      answer: `The Aria costs **${amount} €** today, and is in stock.`,
      notify_amount: `${amount} EUR`,
    },
  };
}

export function scriptedReply(request, daysAgo) {
  if (request.text.includes('espresso')) return price(daysAgo);
  if (request.text.includes('changelog')) return releaseNotes(request);
  return { text: 'Two reviews wait for you, and the nightly build is green.' };
}
