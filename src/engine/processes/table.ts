/** The machine's live processes, as far as each system tells. */
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { MB, SECOND } from '../../schema/units.ts';

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** Tells it from a later process with the same pid: clock ticks since boot on Linux, else a time. */
  started: number;
  /** From the variables that our children inherit. Windows does not show them. */
  runId?: string;
  childId?: string;
}

/** What identifies a process after the engine that started it is gone. */
export interface Birth {
  started: number;
  boot?: string;
}

const IS_LINUX = process.platform === 'linux';
/** `ps` gives whole seconds, and our own note of the time is taken just after the start. */
const START_TOLERANCE = IS_LINUX ? 0 : 2 * SECOND;

/** Empty for a process that is gone, or is another user's. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

let boot: string | undefined;
const currentBoot = (): string | undefined =>
  IS_LINUX ? (boot ??= readProc('sys/kernel/random/boot_id')) : undefined;

function marksIn(environment: string): Pick<ProcessInfo, 'runId' | 'childId'> {
  return {
    runId: /(?:^|[\0 ])UNPROMPTED_RUN_ID=([\w-]+)/.exec(environment)?.[1],
    childId: /(?:^|[\0 ])UNPROMPTED_CHILD_ID=([\w-]+)/.exec(environment)?.[1],
  };
}

function linuxProcess(pid: number): ProcessInfo | undefined {
  const stat = readProc(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z') return undefined;
  return { pid, parent: Number(fields[1]), group: Number(fields[2]), started: Number(fields[19]) };
}

function linuxProcesses(): ProcessInfo[] {
  return readdirSync('/proc').flatMap((name) => {
    const info = /^\d+$/.test(name) && linuxProcess(Number(name));
    return info ? [{ ...info, ...marksIn(readProc(`${name}/environ`)) }] : [];
  });
}

async function linesOf(program: string, args: string[]): Promise<string[]> {
  const env = { ...process.env, LC_ALL: 'C' };
  const options = { env, maxBuffer: 256 * MB, timeout: 10 * SECOND, windowsHide: true };
  return (await promisify(execFile)(program, args, options)).stdout.trim().split(/\r?\n/);
}

async function bsdProcesses(): Promise<ProcessInfo[]> {
  const lines = await linesOf('/bin/ps', ['-axwwE', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command=']);
  return lines.flatMap((line) => {
    const match = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(\w+ \w+\s+\d+ [\d:]+ \d+)(.*)/.exec(line);
    if (!match) return [];
    const [pid, parent, group] = match.slice(1, 4).map(Number) as [number, number, number];
    return [{ pid, parent, group, started: Date.parse(match[4]!), ...marksIn(match[5]!) }];
  });
}

async function windowsProcesses(): Promise<ProcessInfo[]> {
  const script = `Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }`;
  const lines = await linesOf('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', script]);
  return lines.map((line) => {
    const [pid, parent, started] = line.split(' ').map(Number) as [number, number, number];
    return { pid, parent, group: pid, started };
  });
}

let listing: Promise<ProcessInfo[]> | undefined;

/** Callers in one turn share one look, so stopping many runs costs no more than stopping one. */
export function listProcesses(): Promise<ProcessInfo[]> {
  return (listing ??= nextTurn().then(() => {
    listing = undefined;
    if (IS_LINUX) return linuxProcesses();
    return process.platform === 'win32' ? windowsProcesses() : bsdProcesses();
  }));
}

export function birthOf(pid: number, spawnedAt: number): Birth | undefined {
  const started = IS_LINUX ? linuxProcess(pid)?.started : spawnedAt;
  return started === undefined ? undefined : { started, boot: currentBoot() };
}

export function hasBirth(info: ProcessInfo, birth: Birth): boolean {
  return birth.boot === currentBoot() && Math.abs(info.started - birth.started) <= START_TOLERANCE;
}
