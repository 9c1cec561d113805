import type { JSX } from 'preact';
import { IDEAS, type Idea } from '../../src/schema/ideas.ts';
import { Icon, Link } from '../controls/index.ts';
import { host } from './host.ts';

export function IdeaCards({ ideas }: { ideas: Idea[] }): JSX.Element {
  return (
    <ul class="cards">
      {ideas.map(({ id, icon, title, summary, needsModel, scope }) => (
        <li key={id}>
          <button type="button" class="card" onClick={() => host.create(id)}>
            <span class="card-title">
              <Icon name={icon} />
              {title}
            </span>
            <span>{summary}</span>
            <span class="needs muted">
              {needsModel ? 'Uses a model' : 'No model needed'}
              {scope === 'workspace' && ' · For a project'}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Ideas(): JSX.Element {
  return (
    <>
      <header>
        <h1>Automation Ideas</h1>
        <p class="lead muted">
          Pick one to see it in the form, where you can adjust it and try it before saving. Or{' '}
          <Link onClick={() => host.create()}>describe your own</Link>.
        </p>
      </header>
      <IdeaCards ideas={IDEAS} />
    </>
  );
}
