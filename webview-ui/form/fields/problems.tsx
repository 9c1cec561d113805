/** Each problem is shown once, by the innermost field or section on its path. */
import { createContext, type ComponentChildren, type JSX } from 'preact';
import { useContext, useId, useLayoutEffect, useState } from 'preact/hooks';
import type { Finding } from '../../../src/schema/problem.ts';
import { capitalised } from '../../../src/schema/words.ts';
import { Icon } from '../../controls/index.ts';
import { startsWith, type Path } from '../draft/paths.ts';

export interface Place {
  path: Path;
  label: string;
  /** Required and still empty, which is not yet a mistake. */
  missing?: boolean;
  /** What is typed here could not be put in the draft. */
  unreadable?: string;
}

/** Why the automation can't be saved, and the element to mend that in. */
export interface Obstacle {
  reason: string;
  place?: { id: string; label: string };
}

interface Board {
  messages: Map<string, string[]>;
  obstacles: Obstacle[];
  pin(id: string, place: Place | undefined): void;
}

const BoardContext = createContext<Board>(undefined as never);

function boardOf(problems: Finding[], places: Record<string, Place>): Omit<Board, 'pin'> {
  const innermostFirst = Object.entries(places).toSorted(([, a], [, b]) => b.path.length - a.path.length);
  const unreadable = Object.values(places).flatMap(({ path, unreadable: message }) =>
    message ? [{ path, message }] : [],
  );
  const messages = new Map<string, string[]>();
  const obstacles = [...unreadable, ...problems].map(({ path, message }): Obstacle => {
    const [placeId, place] = innermostFirst.find(([, candidate]) => startsWith(path, candidate.path)) ?? [];
    if (!placeId || !place) return { reason: capitalised(message) };
    const where = { id: placeId, label: place.label };
    if (place.missing) return { reason: 'Fill this in', place: where };
    messages.set(placeId, [...new Set([...(messages.get(placeId) ?? []), capitalised(message)])]);
    return { reason: capitalised(message), place: where };
  });
  return { messages, obstacles };
}

export function ProblemBoard(props: { problems: Finding[]; children: ComponentChildren }): JSX.Element {
  const [places, setPlaces] = useState<Record<string, Place>>({});
  const pin: Board['pin'] = (id, place) =>
    setPlaces((all) =>
      place ? { ...all, [id]: place } : Object.fromEntries(Object.entries(all).filter(([key]) => key !== id)),
    );
  return (
    <BoardContext.Provider value={{ ...boardOf(props.problems, places), pin }}>
      {props.children}
    </BoardContext.Provider>
  );
}

export const useObstacles = (): Obstacle[] => useContext(BoardContext).obstacles;

/** Claims the problems at and under a path. Give `id` to the element that holds the control. */
export function usePlace(place: Place): { id: string; messages: string[] } {
  const { pin, messages } = useContext(BoardContext);
  const id = useId();
  useLayoutEffect(() => {
    pin(id, place);
    return () => pin(id, undefined);
  }, [JSON.stringify(place)]);
  return { id, messages: messages.get(id) ?? [] };
}

export function Messages({ messages }: { messages: string[] }): JSX.Element {
  return (
    <>
      {messages.map((message) => (
        <p key={message} class="problem">
          <Icon name="error" label="Error" />
          <span>{message}</span>
        </p>
      ))}
    </>
  );
}

/** Opens whatever hides the place, and puts the cursor in it. */
export function goTo(placeId: string): void {
  const place = document.getElementById(placeId);
  for (let fold = place?.closest('details'); fold; fold = fold.parentElement?.closest('details'))
    fold.open = true;
  place?.scrollIntoView({ block: 'center' });
  focusWithin(place);
}

export function focusWithin(element: Element | null | undefined): void {
  const controls = 'vscode-text-field, vscode-text-area, vscode-dropdown, vscode-checkbox, vscode-button';
  element?.querySelector<HTMLElement>(controls)?.focus({ preventScroll: true });
}
