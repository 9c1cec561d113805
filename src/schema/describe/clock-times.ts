/** Times of day that chrono misses, or reads without their half of the day: "às 18h30", "om 8 uur 's avonds". */
import * as chrono from 'chrono-node';

const HOUR = String.raw`(?<hour>[01]?\d|2[0-3])`;
const MINUTE = String.raw`(?<minute>[0-5]\d)`;

const PATTERNS = {
  it: `alle(?: ore)? ${HOUR}(?:[:.]${MINUTE})?(?: (?:di|del|della) (?:(?<am>mattin[oa])|(?<pm>pomeriggio)|(?<late>sera|notte)))?`,
  // Without its accent "as" is an article, as in "as 5 notícias".
  pt: String.raw`(?:às?|as(?= \d+(?:[h:]| horas| da ))) ${HOUR}(?:[:h]${MINUTE}(?:h|min)?| ?h(?:oras?|r?s)?)?(?: da (?:(?<am>manhã|madrugada)|(?<pm>tarde)|(?<late>noite)))?|ao (?<noon>meio[- ]dia)|[àa] (?<midnight>meia[- ]noite)`,
  nl: `om ${HOUR}(?:[:.u]${MINUTE})?(?: ?u(?:ur)?)?(?: (?:['’]s |in de )(?:(?<am>ochtend|morgen)|(?<pm>middag)|(?<late>avond|nacht))s?)?`,
};

function hourOf({ hour, am, pm, late, noon }: Record<string, string | undefined>): number {
  const written = Number(hour ?? (noon ? 12 : 0));
  if (written > 12) return written;
  if (pm) return (written % 12) + 12;
  // The night goes on past midnight.
  if (late) return written % 12 < 6 ? written % 12 : written + 12;
  return am ? written % 12 : written;
}

/** Chrono's reader for the language, which then joins these times to the dates that it finds. */
export function withClockTimes(language: keyof typeof PATTERNS): chrono.Chrono {
  const pattern = new RegExp(String.raw`(?<![\p{L}\d])(?:${PATTERNS[language]})(?![\p{L}\d]|[:./-]\d)`, 'iu');
  const reader = chrono[language].casual.clone();
  reader.parsers.unshift({
    pattern: () => pattern,
    extract: (_context, { groups = {} }) => {
      const hour = hourOf(groups);
      const isCertain = hour === 0 || hour >= 12 || (groups.am ?? groups.late) !== undefined;
      const meridiem = hour < 12 ? chrono.Meridiem.AM : chrono.Meridiem.PM;
      return { hour, minute: Number(groups.minute ?? 0), ...(isCertain && { meridiem }) };
    },
  });
  return reader;
}
