import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { outcomesOf, startAgent } from '../../support/agent.ts';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';
import { tempFolder } from '../../support/folders.ts';
import { serve } from '../../support/processes.ts';
import { until } from '../../support/until.ts';

function repository() {
  const cwd = tempFolder({ 'sub/a.txt': 'committed' });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd,
      encoding: 'utf8',
    }).trim();
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message=First');
  const branches = () =>
    git('branch', '--list', 'unprompted/*', '--format=%(refname:short)').split('\n').filter(Boolean);
  return { cwd, git, branches };
}

const inWorktree = (cwd, command) => ({ when: BY_HAND, do: { command, cwd, worktree: true } });

describe('Worktrees', () => {
  it("keep an agent's changes as a branch, and the user's checkout untouched", async () => {
    const { cwd, git, branches } = repository();
    writeFileSync(join(cwd, 'sub/a.txt'), 'unsaved work');
    const agent = { tools: ['write_file'], folders: cwd };
    const { engine, call } = await startAgent({ cwd: join(cwd, 'sub'), agent, beside: { worktree: true } });
    const write = (path) => ['write_file', { path, content: 'by the agent' }];
    const results = await call(
      write('a.txt'),
      write('../top.txt'),
      write(join(cwd, 'sub/a.txt')),
      write('../../x'),
    );
    assert.deepEqual(outcomesOf(results), ['done', 'done', 'refused', 'refused']);
    const [branch] = branches();
    assert.equal(git('show', `${branch}:sub/a.txt`), 'by the agent');
    assert.equal(readFileSync(join(cwd, 'sub/a.txt'), 'utf8'), 'unsaved work');
    assert.equal(
      (await engine.api.getRun(results.run.id)).entries.at(-1).text,
      `Its changes are on the branch ${branch}`,
    );
  });

  it('leave Undo nothing to do, and it says why', async () => {
    const agent = { tools: ['delete_file'] };
    const { engine, call } = await startAgent({ cwd: repository().cwd, agent, beside: { worktree: true } });
    const { run } = await call(['delete_file', { path: 'sub/a.txt' }]);
    const { restored, kept } = await engine.api.undo(run.id);
    assert.deepEqual([restored, existsSync(join(engine.home, 'worktrees'))], [[], false]);
    assert.match(kept[0].why, /in a worktree/);
  });

  it('leave nothing on disk after 200 runs but a branch for each that changed something', async function () {
    this.timeout(120_000);
    const { cwd, git, branches } = repository();
    const queue = { overlap: true };
    const automations = {
      clean: { ...inWorktree(cwd, 'git --version'), queue },
      failing: { ...inWorktree(cwd, node('fs.writeFileSync("new.txt", "kept"); process.exit(1)')), queue },
    };
    const engine = await startEngine({ automations });
    const runs = await Promise.all(
      Array.from({ length: 200 }, (_, index) => engine.run(index % 40 ? 'clean' : 'failing')),
    );
    assert.equal(runs.filter(({ status }) => status === 'ran').length, 195);
    assert.deepEqual(
      branches().map((branch) => git('show', `${branch}:new.txt`)),
      Array(5).fill('kept'),
    );
    assert.ok(!existsSync(join(engine.home, 'worktrees')));
    assert.equal(git('worktree', 'list').split('\n').length, 1);
  });

  it('keep what a crashed run had changed', async () => {
    const { cwd, git, branches } = repository();
    const home = tempFolder({
      'automations/slow.yaml': inWorktree(
        cwd,
        node('fs.writeFileSync("new.txt", "kept"); setInterval(() => {}, 1000)'),
      ),
      'automations/clean.yaml': inWorktree(cwd, 'git --version'),
    });
    const server = await serve(home);
    await server.api.runNow('slow');
    const root = join(home, 'worktrees');
    await until(() => readFileSync(join(root, readdirSync(root)[0], 'new.txt'), 'utf8'));
    await server.kill();
    await (await startEngine({ home })).run('clean');
    assert.deepEqual([git('show', `${branches()[0]}:new.txt`), existsSync(root)], ['kept', false]);
  });

  it("keep the folder when its changes can't become a branch", async () => {
    const engine = await startEngine({
      automations: { a: inWorktree(repository().cwd, 'git init --quiet nested') },
    });
    const { entries } = await engine.api.getRun((await engine.run('a')).id);
    assert.ok(existsSync(join(/stay in (.*), because/.exec(entries.at(-1).text)[1], 'nested')));
  });

  it('need a repository', async () => {
    const engine = await startEngine({ automations: { a: inWorktree(tempFolder(), 'git --version') } });
    assert.equal((await engine.run('a')).reason, 'no_repository');
  });
});
