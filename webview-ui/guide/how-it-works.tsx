import type { JSX } from 'preact';
import { IDEAS } from '../../src/schema/ideas.ts';
import { Button, Icon } from '../controls/index.ts';
import { host } from './host.ts';
import { IdeaCards } from './ideas.tsx';

const PARTS = [
  {
    icon: 'clockface',
    title: 'When it runs',
    text: 'On a schedule, or when a file, webhook or feed item arrives. Conditions can narrow that down.',
    example: 'Every morning at 8:00,',
  },
  {
    icon: 'play',
    title: 'What it does',
    text: 'Runs a command or a workflow, asks a model, or hands the job to an agent with tools.',
    example: 'look up the price of the bike,',
  },
  {
    icon: 'bell',
    title: 'When you hear about it',
    text: 'Every time, when the result changes or crosses a limit, or only if something fails.',
    example: 'and tell me if it is below 500 €.',
  },
];

const FACTS = [
  [
    'vm-running',
    'Automations run while an editor window is open. A schedule that was missed catches up once.',
  ],
  ['history', 'Every run is recorded, with the reason why it ran, was skipped or failed.'],
  ['beaker', 'Preview shows what would happen and costs nothing. Test run tries it once, without saving.'],
  ['shield', "A project's automations run only after you approve them."],
] as const;

export function HowItWorks(): JSX.Element {
  return (
    <>
      <header>
        <h1>How It Works</h1>
        <p class="lead muted">
          An automation does work without being asked. It is one sentence in three parts.
        </p>
      </header>
      <ol class="cards">
        {PARTS.map(({ icon, title, text, example }) => (
          <li key={title} class="card">
            <h2 class="card-title">
              <Icon name={icon} />
              {title}
            </h2>
            <p>{text}</p>
            <p class="example">{example}</p>
          </li>
        ))}
      </ol>
      <div class="row">
        <Button onClick={() => host.create()}>New Automation</Button>
        <Button secondary onClick={() => host.open('ideas')}>
          Browse All Ideas
        </Button>
      </div>
      <section>
        <h2>Good to know</h2>
        <ul class="facts">
          {FACTS.map(([icon, fact]) => (
            <li key={icon}>
              <Icon name={icon} />
              {fact}
            </li>
          ))}
        </ul>
      </section>
      <section>
        <h2>Start from an idea</h2>
        <IdeaCards ideas={IDEAS.slice(0, 3)} />
      </section>
    </>
  );
}
