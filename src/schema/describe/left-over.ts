/** Words about when to run or tell that no reader took. Left in a prompt, they would quietly do nothing. */
import { WEEKDAYS } from '../calendar-words.ts';
import { TAKEN, TASK_VERB, VERBATIM, type Reading } from './reading.ts';

const CLAUSE = `(?:(?! and | then | ${TASK_VERB} )[^,;${TAKEN}]|,(?=\\d))*`;
const DAYS = `(?:${WEEKDAYS.join('|')}|weekday|weekend|holiday)s?`;
const TELL = '(?:(?:tell|notify|alert) me|notify|let me know)';
const AFTER_TAKEN = `${TAKEN}[ ,]{0,2}`;

const EXCEPTIONS = [
  `(?:except|unless|but not|excluding|apart from|außer|sauf|excepto)(?: [^,;${TAKEN}]*?)(?= at \\d| ${TASK_VERB} |[,;${TAKEN}]|$)`,
  `(?:not|never|but|skip(?:ping)?|without|no(?= \\p{L}+s\\b)) (?:on |at |the )*${DAYS}(?:(?:,| and| or) ${DAYS})*`,
];
const LEFT_OVER = [
  `${TELL} (?:only (?:if|when)|when)${CLAUSE}`,
  `(?:only (?:if|when|on|in|during)|whenever|as soon as|twice|\\w+ times (?:a|an|per))${CLAUSE}`,
  `(?<=^|${AFTER_TAKEN}(?:and |or |but )?)(?:when|if|every|each|until|starting|during|between|from \\d|for (?:\\d+|the next)|on the \\d|at :?\\d|(?:on )?${DAYS})${CLAUSE}`,
  `every (?:\\S+ )?(?:second|minute|hour|day|week|month|quarter|year|${DAYS})s?`,
  // A zone that is not known; and what stands before "every month".
  `(?<=${AFTER_TAKEN})(?:UTC|GMT|(?!${TASK_VERB} )(?:\\p{L}+ (?:standard )?)time(?= ?[,.;]| ${TASK_VERB} |$))`,
  `(?:(?:at|on|the|and|first|last|start|middle|working|business|day|${DAYS}|\\d+\\w\\w) )+of(?= ${TAKEN})`,
  // The trigger's phrase goes on where its reader stopped: "when I commit to main", "every hour and a half".
  `(?<=^[${TAKEN} ]*${TAKEN} )(?![^,;]*${VERBATIM})(?:(?:or|of|in|on|at|to|from|before|after|around|and an?|an?(?= \\S+ file)) (?!${TAKEN})|and (?:the )?\\d)${CLAUSE}`,
];

/** Before any reader, or "except on Fridays" would be read as "on Fridays". */
export function refuseExceptions(reading: Reading): void {
  for (const source of EXCEPTIONS) while (reading.refuse(source));
}

export function refuseLeftOvers(reading: Reading): void {
  for (const source of LEFT_OVER) while (reading.refuse(source));
  const question = reading.find(`${TELL} if${CLAUSE}`);
  if (question && !reading.settings.notify)
    reading.notUnderstood.push(`${question.text} (it stays in the task, and you are told after every run)`);
}
