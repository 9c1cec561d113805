import type * as z from 'zod';
import type { Checked, Finding, Problem } from '../../problem.ts';
import { findingsOf, UNWORDED } from './issues.ts';
import { MOST_PROBLEMS, SettingsReader } from './settings.ts';
import { YamlSource } from './source.ts';

const inOrder = (problems: Problem[]): { problems: Problem[] } => ({
  problems: problems.toSorted((a, b) => a.line - b.line || a.column - b.column),
});

/** Syntax, then keys, then types, then `check`. Each stage runs only if the one before found nothing. */
export function readYaml<Value>(
  schema: z.ZodType<Value>,
  text: string,
  check: (value: Value) => Finding[],
): Checked<Value> {
  const source = new YamlSource(text);
  if (source.fault) return { problems: [source.problemOf(source.fault)] };
  const reader = new SettingsReader(source, schema);
  const settings = reader.settings();
  if (reader.faults.length > 0) return inOrder(reader.faults.map((fault) => source.problemOf(fault)));
  const result = schema.safeParse(settings, { reportInput: true, error: () => UNWORDED });
  const findings = result.success ? check(result.data) : findingsOf(result.error.issues);
  if (result.success && findings.length === 0) return { value: result.data };
  return inOrder(findings.slice(0, MOST_PROBLEMS).map((finding) => source.locate(finding)));
}
