import { hostname } from 'node:os';
import type { Condition } from '../../schema/files/condition.ts';
import { lookUp, printValue, type Values } from '../../schema/template.ts';
import { quoted } from '../../schema/words.ts';
import { wallClock } from '../../schema/zoned-time.ts';
import { compare, globMatches, narrowed } from './comparisons.ts';

export interface Moment {
  now: number;
  zone: string | undefined;
}

export interface Finding {
  /** Null while it takes a command to tell. */
  holds: boolean | null;
  saw?: string;
  /** The values, if a `glob` narrowed them. */
  values?: Values;
  /** The command to run next, and the values that it gets. */
  asks?: { condition: Condition; values: Values };
}

export interface Evidence extends Moment {
  /** What the commands that have been run came to. */
  answers?: Map<Condition, Finding>;
}

/** The start counts and the end does not. A range may pass midnight. */
function isBetween(range: string, time: string): boolean {
  const [start, end] = range.split('-') as [string, string];
  return start < end ? start <= time && time < end : time >= start || time < end;
}

/** A machine's domain changes with its network, so a name may leave it out. */
function isComputer(name: string, host: string): boolean {
  const [wanted, own] = [name.trim().toLowerCase(), host.toLowerCase()];
  return wanted === own || wanted === own.split('.')[0] || wanted.split('.')[0] === own;
}

function evaluateValue(condition: Condition, name: string, values: Values): Finding {
  const value = lookUp(values, name);
  const shown = typeof value === 'number' || typeof value === 'boolean' ? String : quoted;
  const saw = value === undefined || value === null ? 'nothing' : shown(printValue(value));
  if (!condition.glob) return { holds: compare(condition, values), saw };
  const matches = globMatches(condition, values);
  return { holds: matches.length > 0, saw, values: narrowed(values, name, matches) };
}

function evaluateAny(options: Condition[], values: Values, evidence: Evidence): Finding {
  const findings: Finding[] = [];
  for (const option of options) {
    const finding = evaluate(option, values, evidence);
    if (finding.holds === null) return finding;
    if (finding.holds && option.glob) {
      // Each of several globs on one list keeps its matches.
      const globs = options.filter(({ value, glob }) => glob && value === option.value);
      const kept = [...new Set(globs.flatMap((glob) => globMatches(glob, values)))];
      return { ...finding, values: narrowed(values, option.value!, kept) };
    }
    if (finding.holds) return finding;
    findings.push(finding);
  }
  return { holds: false, saw: [...new Set(findings.flatMap(({ saw }) => saw ?? []))].join(' and ') };
}

/** Throws an `Error` for a condition that can't be evaluated. */
export function evaluate(condition: Condition, values: Values, evidence: Evidence): Finding {
  const { value, not, any, between, computer } = condition;
  if (value !== undefined) return evaluateValue(condition, value, values);
  if (any) return evaluateAny(any, values, evidence);
  if (not) {
    const { holds, saw, asks } = evaluate(not, values, evidence);
    return { holds: holds === null ? null : !holds, saw, asks };
  }
  if (between !== undefined) {
    const { time } = wallClock(evidence.now, evidence.zone);
    return { holds: isBetween(between, time), saw: time };
  }
  if (computer !== undefined) return { holds: isComputer(computer, hostname()), saw: hostname() };
  return evidence.answers?.get(condition) ?? { holds: null, asks: { condition, values } };
}
