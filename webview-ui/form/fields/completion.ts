export interface Suggestion {
  name: string;
  description?: string;
}

export interface Completion {
  matches: Suggestion[];
  /** The whole text with a match put in, and where the cursor goes. */
  apply(match: Suggestion): { text: string; cursor: number };
}

/** More would only be scrolled past; typing narrows them. */
const MOST_SHOWN = 50;

function matching(suggestions: Suggestion[], typed: string): Suggestion[] {
  const wanted = typed.toLowerCase();
  return suggestions.filter(({ name }) => name.toLowerCase().includes(wanted)).slice(0, MOST_SHOWN);
}

/** The values that can follow a `{{` that is open at the cursor. */
export function completeValue(text: string, cursor: number, names: Suggestion[]): Completion | undefined {
  const open = /(?<!\\)\{\{ *([\p{L}\p{N}_.-]*)$/u.exec(text.slice(0, cursor));
  if (!open) return undefined;
  const after = text.slice(cursor).replace(/^[\p{L}\p{N}_.-]* *\}\}/u, '');
  return {
    matches: matching(names, open[1]!),
    apply({ name }) {
      const before = `${text.slice(0, open.index)}{{${name}}}`;
      return { text: before + after, cursor: before.length };
    },
  };
}

/** For a field that holds one name, such as a time zone. */
export function completeWhole(text: string, suggestions: Suggestion[]): Completion {
  return {
    matches: matching(suggestions, text).filter(({ name }) => name !== text),
    apply: ({ name }) => ({ text: name, cursor: name.length }),
  };
}
