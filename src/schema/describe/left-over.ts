/** Words about when to run or tell that no reader took. Left in a prompt, they would quietly do nothing. */
import { MONTHS, WEEKDAYS } from '../calendar-words.ts';
import { baseOf, languagesFor } from './languages.ts';
import { TAKEN, TASK_VERB, VERBATIM, type Reading } from './reading.ts';

const CLAUSE = `(?:(?! and | then | ${TASK_VERB} )[^,;${TAKEN}]|,(?=\\d))*`;
const DAYS = `(?:${WEEKDAYS.join('|')}|weekday|weekend|holiday)s?`;
const TELL = '(?:(?:tell|notify|alert) me|notify|let me know)';
const AFTER_TAKEN = `${TAKEN}[ ,]{0,2}`;

const EXCEPTIONS = [
  `(?:except|unless|but not|excluding|apart from|außer|sauf|excepto|exceto|tranne|eccetto|behalve)(?: [^,;${TAKEN}]*?)(?= (?:at|alle|às|om) \\d| ${TASK_VERB} |[,;${TAKEN}]|$)`,
  `(?:not|never|but|skip(?:ping)?|without|no(?= \\p{L}+s\\b)) (?:on |at |the )*${DAYS}(?:(?:,| and| or) ${DAYS})*`,
];
const ENDS = `(?= ?(?:[,.;${TAKEN}]|$)| ${TASK_VERB} )`;
const MORE_TIME = [
  String.raw`(?:\d{1,2}(?:-|, | and | to ))*\d{1,2}(?::\d\d| ?[ap]m)`,
  `(?:\\d+ (?:seconds|minutes)|(?:from )?(?:today|tomorrow)|overnight|(?:morning|afternoon|evening|night)s?|this (?:week|month)|in (?:${MONTHS.join('|')})|for an? (?:hour|day|week|month)|pacific|eastern|central|mountain)(?:${ENDS}|(?= at \\d))`,
  'while (?:I|we)',
];
const MORE_TIME_ELSEWHERE =
  "du soir|de l['’]après-midi|et demie?|et quart|de la (?:tarde|noche)|y (?:media|cuarto)|menos cuarto|di sera|del pomeriggio|e mezz[ao]|da (?:tarde|noite)|e meia|['’]s (?:avonds|middags)";
/** What joins more about the time to a schedule: "dalle 9 alle 17", "no dia 15", "om half 9". */
const JOINERS: Record<string, string> = {
  it: 'e|un|meno|il|dal|dalle|alle|al|tra|le|fino|solo|giorno|ore',
  pt: 'e|de|das|às|até|entre|as|no|dia|só|menos',
  nl: 'en|om|op|de|van|vanaf|tot|tussen|half|kwart|over|voor|alleen',
};
const LEFT_OVER = [
  `${TELL} (?:only (?:if|when)|when)${CLAUSE}`,
  `(?:only (?:if|when|on|in|during)|whenever|as soon as|twice|\\w+ times (?:a|an|per))${CLAUSE}`,
  `(?<=^|${AFTER_TAKEN}(?:and |or |but )?)(?:when|if|every|each|until|starting|during|between|from \\d|for (?:\\d+|the next)|on the \\d|at :?\\d|(?:on )?${DAYS})${CLAUSE}`,
  `every (?:\\S+ )?(?:second|minute|hour|day|week|month|quarter|year|${DAYS})s?`,
  // More about the time or the limit, right after what was read: "9am-5pm", "8h du soir", "or above 900 €".
  `(?<=${AFTER_TAKEN}(?:and |or |and/or )?)(?:${MORE_TIME.join('|')})${CLAUSE}`,
  `(?<=${TAKEN} )(?:${MORE_TIME_ELSEWHERE})`,
  `(?<=${AFTER_TAKEN})(?:and|or|but|for) (?:below|under|above|over|less than|more than) \\S?\\d${CLAUSE}`,
  // A zone that is not known; and what stands before "every month".
  `(?<=${AFTER_TAKEN})(?:UTC|GMT|(?!${TASK_VERB} )(?:\\p{L}+ (?:standard )?)time(?= ?[,.;]| ${TASK_VERB} |$))`,
  `(?:(?:at|on|the|and|first|last|start|middle|working|business|day|${DAYS}|\\d+\\w\\w) )+of(?= ${TAKEN})`,
  // The trigger's phrase goes on where its reader stopped: "when I commit to main", "every hour and a half".
  `(?<=^[${TAKEN} ]*${TAKEN} )(?![^,;]*${VERBATIM})(?:(?:or|of|in|on|at|to|from|before|after|around|and an?|an?(?= \\S+ file)) (?!${TAKEN})|and (?:the )?\\d)${CLAUSE}`,
];

/** What goes on after a notify rule: "tell me if it changes by more than 5%". */
const QUALIFIER = new RegExp(`^ (?!(?:and|then|but|${TASK_VERB})\\b)(?=\\p{L})(${CLAUSE})`, 'iu');

/** Before any reader, or "except on Fridays" would be read as "on Fridays". */
export function refuseExceptions(reading: Reading): void {
  for (const source of EXCEPTIONS) while (reading.refuse(source));
}

/** Only in the display language, since these short words mean other things elsewhere. */
function refuseOwnLeftOvers(reading: Reading): void {
  const base = baseOf(reading.locale);
  if (!Object.hasOwn(JOINERS, base)) return;
  const { days, weekdays, on } = languagesFor(base)[0]!;
  const joiner = `(?:(?:${JOINERS[base]}|${on}) )`;
  const number = String.raw`\d+(?:[:.hu]\d\d)?\p{L}?(?: uur| horas)?`;
  const more = `${joiner}*(?:${number}|${days.join('|')}|${weekdays}|quarto|all['’]una)(?![\\p{L}\\d])`;
  // In "elke dag de 5 nieuwste berichten" the number is the task's.
  const counts = `(?:(?:de|as|le|en?) )*\\d+ (?!${joiner}+\\d|uur|horas)\\p{L}`;
  while (reading.refuse(`(?<=${TAKEN} )(?!${counts})${more}(?: ${more})*`));
  // "Il 15 di ogni mese".
  reading.refuse(`${joiner}+\\d+\\p{L}? (?:di|de|van)(?= ${TAKEN})`);
}

export function refuseLeftOvers(reading: Reading): void {
  refuseOwnLeftOvers(reading);
  for (const source of LEFT_OVER) while (reading.refuse(source));
  const qualifier = QUALIFIER.exec(reading.rest.slice(reading.ruleEnd ?? Infinity))?.[1];
  if (qualifier && !qualifier.includes(VERBATIM))
    reading.notUnderstood.push(
      `${qualifier.trim()} (it stays in the task, and does not decide when you are told)`,
    );
  const question = reading.find(`${TELL} if${CLAUSE}`);
  if (question && !reading.settings.notify)
    reading.notUnderstood.push(`${question.text} (it stays in the task, and you are told after every run)`);
}
