/** When to be told: "tell me if the price is below 500 €". */
import { parseAmounts, type Amount } from '../money.ts';
import { capitalised } from '../words.ts';
import { TAKEN, TASK_VERB, VERBATIM, words, type Reading } from './reading.ts';

const TELL = '(?:only )?(?:(?:tell|notify|alert|ping|warn)(?: me)?|let me know)(?: only)?';
const IF = '(?:only )?(?:if|when(?:ever)?|once|as soon as|(?:every|each) time(?= it))';
const DO_NOT = "(?:never|don['’]t|do not)";
/** Stays within one clause. */
const SUBJECT = '(?<subject>[^,;\uE000]{1,200}?)';
const BOUNDS = {
  below: {
    before:
      'below|under|less than|lower than|cheaper than|<|unter|moins de|menos de|meno di|sotto|onder|abaixo de|ниже|低于',
    after: '以下|未満|を下回',
  },
  above: {
    before:
      'above|over|more than|higher than|greater than|exceeds|>|über|plus de|más de|più di|sopra|boven|acima de|выше|高于',
    after: '以上|を超え',
  },
};
const VERB = '(?: (?:is|are|goes|go|drops?|falls?|dips?|rises?|climbs?|gets?|costs?))?(?: to)?';

/** With one of these before it, the amount is not a level to cross: "is not below", "drops by more than". */
const NO_LEVEL = words(
  `(?:(?:not|no longer|never|\\w+n['’]t)(?: \\w+)?|no|nicht|pas|non|niet|não|не|by|(?:drop|fall|dip|rise|climb)s?(?= (?:more|less))) \\S+(?: than| de| di)? ?$|${DO_NOT} ${TELL} ${IF} [^,;]*$`,
);
/** A subject that ends so holds a second condition: "is in stock and under", "is at or below", "drops 10% below". */
const UNFINISHED = words('(?:and|or|but|for|%)$');
/** These ask for an answer, of which the amount is only a part: "tell me about laptops under $500". */
const ASKS = words(`${TELL} (?:about|which|what|who|where|how)`);
/** In "check why it silently drops rows", the word is the task's. */
const QUIETLY = `(?<!(?:\\b(?:why|if|whether|that|which|what) [^,;${TAKEN}]{0,80}|fail(?:s|ed|ing)? ))(?:silently|quietly)|without (?:telling|notifying) me`;
/** "Don't tell me about sport" is no rule, since it goes on. */
const PHRASE_ENDS = `(?= ?(?:[,.;:!()${TAKEN}]|$)| (?:and|but|then|at|on|in|every|each|daily|hourly|nightly|weekly|monthly|weekdays|tomorrow|${IF}|${TASK_VERB})(?![a-z]))`;
/** Anything else after the amount may change its meaning: "50 cents", "3 days old", "or above 900 €". */
const AFTER_LIMIT = new RegExp(
  `^(?: ?(?:%|°[CF]?|degrees|percent))?(?= ?(?:[,.;:!()${TAKEN}]|$)| (?:on|at|for|in|from|every|each|daily|hourly|weekly|weekdays|please|${TELL}|${VERBATIM}+)(?: |$)| and (?:check|run|then)\\b)`,
  'i',
);

function setLimit(reading: Reading, bound: string, amount: Amount): void {
  const [usual, ...others] = amount.currencies;
  if (amount.value === undefined) reading.notUnderstood.push(amount.doubt ?? amount.text);
  else reading.settings.notify = { [bound]: amount.value, currency: usual };
  if (others.length > 0) reading.assumed.push(`"${amount.text}" is in ${usual}`);
}

function readLimit(reading: Reading): boolean {
  for (const amount of parseAmounts(reading.rest)) {
    const lead = reading.rest.slice(0, amount.start);
    for (const [bound, { before, after }] of Object.entries(BOUNDS)) {
      const isBound =
        words(`(?:${before}) ?$`).test(lead) ||
        new RegExp(`^(?:${after})`).test(reading.rest.slice(amount.end));
      if (!isBound) continue;
      const clause = words(`(?:${TELL} )?${IF} ${SUBJECT}${VERB} (?:${before}) ?$`).exec(lead);
      // "list the files over 100 MB", "find flights under 500 €" and "if it is over 90%, tidy up" are tasks.
      const isForeign = !clause && !/^en/i.test(reading.locale);
      const tells = clause ? words(TELL).test(reading.rest) : words(TELL).test(lead) && !ASKS.test(lead);
      if (!(isForeign || tells) || (!clause && amount.currencies.length === 0)) continue;
      const unit = AFTER_LIMIT.exec(reading.rest.slice(amount.end))?.[0];
      if (NO_LEVEL.test(lead) || UNFINISHED.test(clause?.groups!.subject ?? '')) return false;
      if (!isForeign && unit === undefined) return false;
      setLimit(reading, bound, amount);
      if (!clause && amount.value !== undefined)
        reading.assumed.push(`You are told only when the amount is ${bound} ${amount.text}`);
      if (!clause || unit === undefined) return true;
      const subject = reading.text.slice(...clause.indices!.groups!.subject!).replace(/['’]s$/, '');
      reading.take(reading.span(clause.index, amount.end + unit.length));
      const name = `${capitalised(subject.replace(/^the /i, ''))} ${bound} ${amount.text}${unit}`;
      reading.implied = { name, task: `Find ${/^it$/i.test(subject) ? 'the price' : subject}` };
      return true;
    }
  }
  return false;
}

export function readNotify(reading: Reading): void {
  if (readLimit(reading)) return;
  const stock = reading.take(
    `(?<!${DO_NOT} )${TELL} ${IF} ${SUBJECT}(?: is| are|['’]s| comes?| becomes?) (?<state>(?:back )?in stock(?: again)?|available(?: again)?)`,
  );
  if (stock) {
    const { subject, state } = stock.groups;
    reading.settings.notify = 'available';
    reading.implied = {
      name: capitalised(/^(?:it|they)$/i.test(subject!) ? state! : `${subject} ${state}`),
      task: `Check whether ${subject} is ${state}`,
    };
    return;
  }
  const it = '(?:it|they|that|anything|something|the (?:result|answer|output|price))';
  const fails = `${IF} (?:${it} )?(?:fails?|breaks?|goes wrong)`;
  const rules = {
    never: `${DO_NOT} ${TELL}(?: anything| about it| the result| ever)?${PHRASE_ENDS}`,
    on_failure: `${TELL} (?:${fails}|on (?:failures?|errors?))|${fails},? ${TELL}(?=\\.?$)`,
    on_change: `${TELL} (?:${IF} ${it} (?:changes?|has changed|is different)|(?:on|of|about) changes?)`,
    significant: `${TELL} ${IF} (?:${it}(?: is|['’]s)? |there is (?:something|anything) )(?:matters|important|significant)`,
    always: `always ${TELL}|${TELL} (?:every time|each time|the result)${PHRASE_ENDS}|(?<= and )${TELL}(?=\\.?$)`,
  };
  // "Run it quietly, and tell me if it fails" has an exception.
  if (reading.take(QUIETLY)) reading.settings.notify = 'never';
  for (const [rule, source] of Object.entries(rules)) {
    const span = reading.take(source);
    if (!span) continue;
    reading.settings.notify = rule;
    if (rule !== 'always') reading.ruleEnd = span.end;
    return;
  }
}
