/** The keys that lead to a setting. */
export type Path = (string | number)[];

/** Something wrong in a file. Lines and columns count from 1. */
export interface Problem {
  message: string;
  /** The keys that lead to the setting at fault; empty for the whole file. */
  path: Path;
  /** The `reason` that a run fails with, where it has one of its own. */
  code?: string;
  line: number;
  column: number;
  endLine?: number;
  endColumn?: number;
}

/** A problem whose place in the text is not known yet. */
export type Finding = Pick<Problem, 'message' | 'path' | 'code'>;

export type Checked<Value> =
  { value: Value; problems?: undefined } | { value?: undefined; problems: Problem[] };

export function summarise(problems: Problem[]): string {
  const [first, ...rest] = problems;
  return `line ${first?.line}: ${first?.message}${rest.length > 0 ? ` (and ${rest.length} more)` : ''}`;
}
