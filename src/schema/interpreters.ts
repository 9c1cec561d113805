/** Which of a command's words are programs or code, where a value would stop being text. */
import { namesIn } from './template.ts';

/** Gives those of its arguments that a program runs as code. */
type CodeFinder = (rest: string[]) => string[];

const isOption = (word: string): boolean => /^[-+]./.test(word);
const looksLikeScript = (word: string): boolean => /[/\\]|\.\w+$/.test(word);

/** For `NAME [options] SCRIPT [arguments]`, where an option that matches `code` brings the code instead. */
function codeAfter(code: RegExp, takesFile = /^$/): CodeFinder {
  return (rest) => {
    const found: string[] = [];
    let expectsCode = false;
    for (const [index, word] of rest.entries()) {
      const before = rest[index - 1] ?? '';
      if (isOption(word)) {
        if (word === '-m' || (word === '--' && !expectsCode)) break;
        if (code.test(word)) found.push(word);
        expectsCode ||= code.test(word) && !word.includes('=');
      } else if (expectsCode) {
        found.push(word);
        // The name of a shell option, as in `bash -c -o pipefail CODE`.
        expectsCode = /^[-+]\w*o$/i.test(before);
      } else if (!isOption(before) || (looksLikeScript(word) && !takesFile.test(before))) break;
    }
    return found;
  };
}

/** For programs that read an option wherever it stands. */
function valueOf(option: RegExp): CodeFinder {
  return (rest) =>
    rest.filter((word, index) => {
      const before = rest[index - 1] ?? '';
      return option.test(word) || (option.test(before) && !before.includes('='));
    });
}

function operandsOf(rest: string[], takesValue: RegExp): string[] {
  return rest.filter((word, index) => !isOption(word) && !takesValue.test(rest[index - 1] ?? ''));
}

/** For awk and sed, whose first operand is code unless an option supplies it. */
function firstOperand(takesValue: RegExp): CodeFinder {
  return (rest) => {
    const given = valueOf(/^(-[nErsuz]*e|--expression|--source)/)(rest);
    const fromFile = rest.some((word) => /^(-[nErsuz]*f|--file)/.test(word));
    return given.length > 0 || fromFile ? given : operandsOf(rest, takesValue).filter(Boolean).slice(0, 1);
  };
}

/** PowerShell joins all that follows into one script, unless it is given a file. */
const powerShell: CodeFinder = (rest) => {
  const file = rest.findIndex((word) => /^-f(i(le?)?)?$/i.test(word));
  const before = file < 0 ? rest : rest.slice(0, file);
  return before.some((word) => /^-(c|com\w*)$/i.test(word)) ? rest : before;
};

/** These count wherever they stand, as after `docker exec box` or `find -exec`. */
const INTERPRETERS: [RegExp, CodeFinder][] = [
  [
    /^(r?ba|da|z|m?k|a|t?c|fi)?sh$|^nu$/,
    codeAfter(/^(-[a-zA-Z]*c[a-zA-Z]*$|--command)/, /^--(rc|init-)file$/),
  ],
  [
    /^(node(js)?|bun|tsx|ts-node)$/,
    codeAfter(/^(-[ep]|--(eval|print)\b)/, /^(-r|--(require|import|loader|env-file))$/),
  ],
  [/^(pythonw?|pypy|py)[\d.]*$/, codeAfter(/^-[bBdEiIOqsSuvx]*c/)],
  [/^(perl|ruby)[\d.]*$/, codeAfter(/^-([\dalnpswWtT]|i(\.\w+$)?)*[eE]/, /^-[Ir]$/)],
  [/^php[\d.]*$/, codeAfter(/^-[rBRE]/, /^-[cd]$/)],
  [/^(osascript|lua(jit)?[\d.]*|r|rscript|julia|groovy|elixir)$/, codeAfter(/^(-[eE]|--eval)/)],
  [/^deno$/, (rest) => (rest[0] === 'eval' ? operandsOf(rest, /^--ext$/).slice(1, 2) : [])],
  [/^(powershell|pwsh)$/, powerShell],
  [/^cmd$/, (rest) => (rest.some((word) => /^\/[ckr]/i.test(word)) ? rest : [])],
];

/** These are everyday words too, so they count only as the program. */
const PROGRAMS: [RegExp, CodeFinder][] = [
  [/^(ssh|eval|watch)$/, (rest) => rest],
  [/^wsl$/, (rest) => (rest.some((word) => /^(-e|--exec)$/.test(word)) ? [] : rest)],
  [/^[gmn]?awk$/, firstOperand(/^-[vF]$/)],
  [/^g?sed$/, firstOperand(/^-l$/)],
  [/^(su|flock|script|psql|npx)$/, valueOf(/^(-l?c|--command|--call)/)],
  [/^(mysql|mariadb|mongosh)$/, valueOf(/^(-e|--execute|--eval)/)],
  [/^sqlite3$/, (rest) => operandsOf(rest, /^-(separator|init)$/).slice(1)],
  [/^env$/, valueOf(/^(-S|--split-string)/)],
];

/** Programs whose first operand is another program. */
const LAUNCHERS = /^(env|sudo|doas|nohup|nice|time|timeout|setsid|stdbuf|xargs|caffeinate|npx|bunx|uvx)$/;

function programName(word: string): string {
  return word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat|com)$/, '');
}

function programPositions(words: string[]): number[] {
  const positions = [0];
  for (const [index, word] of words.entries()) {
    if (index === 0) continue;
    if (!LAUNCHERS.test(programName(words[positions.at(-1)!]!))) break;
    const isSetting = /^(-|\w+=|[\d.]+[smhd]?$)/.test(word) || /^-[ugCI]$/.test(words[index - 1]!);
    if (!isSetting) positions.push(index);
  }
  return positions;
}

/** Says which value stands in a program's name or in code, if one does. */
export function misplacedValue(words: string[]): string | undefined {
  if (!words.some((word) => word.includes('{{'))) return undefined;
  const programs = programPositions(words);
  const [inProgram] = namesIn(programs.map((index) => words[index]));
  if (inProgram) return `{{${inProgram}}} can't be part of the program's name, or it would choose what runs`;
  for (const [index, word] of words.entries()) {
    const name = programName(word);
    const known = programs.includes(index) ? [...INTERPRETERS, ...PROGRAMS] : INTERPRETERS;
    const findCode = known.find(([pattern]) => pattern.test(name))?.[1];
    const [inCode] = namesIn(findCode?.(words.slice(index + 1)));
    if (inCode) return `{{${inCode}}} would be run as code by ${name}. Pass it through "env" or "stdin"`;
  }
  return undefined;
}
