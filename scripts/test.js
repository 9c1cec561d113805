import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { provideEditor } from './lib/editors.js';
import { ROOT } from './lib/programs.js';
import { installAndBuild, node, npm } from './lib/steps.js';

const RESULTS = join(ROOT, 'test-results');
const COUNTS = join(RESULTS, 'counts.json');
const EDITOR_SUITES = 'test/editor/**/*.test.ts';
const total = { passed: 0, failed: 0, skipped: 0 };
const failedSteps = [];

/** A step that fails without a failed test, as lint or a crash does, counts as one failure. */
async function step(title, work) {
  console.log(`\n== ${title}`);
  const [started, failedBefore] = [performance.now(), total.failed];
  if (!(await work())) {
    failedSteps.push(title);
    total.failed = Math.max(total.failed, failedBefore + 1);
  }
  console.log(`${title}: ${Math.round((performance.now() - started) / 1000)} s`);
}

async function mocha(args, options) {
  rmSync(COUNTS, { force: true });
  const reporter = [
    '--reporter',
    './scripts/lib/counting-reporter.cjs',
    '--reporter-option',
    `counts=${COUNTS}`,
  ];
  const ok = await node(['node_modules/mocha/bin/mocha.js', '--forbid-only', ...reporter, ...args], options);
  if (!existsSync(COUNTS)) return { ok: false, passes: 0, failures: 0, pending: 0 };
  return { ok, ...JSON.parse(readFileSync(COUNTS, 'utf8')) };
}

async function runSuites(args, jobs, env = {}) {
  const { ok, passes, failures, pending } = await mocha([...args, '--parallel', '--jobs', String(jobs)], {
    env: { ...process.env, ...env },
  });
  total.passed += passes;
  total.failed += failures;
  total.skipped += pending;
  return ok;
}

/** The packaging suites take longest, so they start first. */
function mochaSuites() {
  const isSlow = (file) => Number(file.startsWith('test/packaging/'));
  return readdirSync(join(ROOT, 'test'), { recursive: true })
    .map((file) => `test/${file.replaceAll('\\', '/')}`)
    .filter((file) => file.endsWith('.test.ts') && !file.startsWith('test/editor/'))
    .toSorted((a, b) => isSlow(b) - isSlow(a));
}

async function runEditorSuites() {
  let editor;
  try {
    editor = await provideEditor();
  } catch (error) {
    console.error(`${error.message}\nThe editor suites did NOT run.`);
    const { passes, pending } = await mocha([EDITOR_SUITES, '--dry-run'], { stdio: 'ignore' });
    total.skipped += passes + pending;
    return process.env.CI !== 'true';
  }
  console.log(`In ${editor.kind}`);
  // Desktop windows would take the keyboard focus from each other.
  const jobs = editor.kind === 'desktop' ? 1 : Math.min(availableParallelism(), 2);
  return runSuites([EDITOR_SUITES], jobs, { UNPROMPTED_TEST_EDITOR: editor.kind });
}

await installAndBuild();
rmSync(RESULTS, { recursive: true, force: true });
mkdirSync(RESULTS);
await step('Lint and type check', async () =>
  (await Promise.all([npm('run -s lint'), npm('run -s typecheck')])).every(Boolean),
);
// One job more than there are cores, since most tests wait for processes and files.
await step('Mocha suites', () => runSuites(mochaSuites(), Math.min(availableParallelism() + 1, 8)));
await step('Editor suites', runEditorSuites);

if (failedSteps.length > 0) console.log(`\nFailed: ${failedSteps.join('; ')}`);
console.log(`\n${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`);
process.exitCode = failedSteps.length > 0 ? 1 : 0;
