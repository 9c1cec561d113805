/** The words for repetition in the editor's display languages. Weekdays and units come from Intl. */
import { DAY, HOUR, MINUTE, SECOND } from '../units.ts';

const KEYS = ['every', 'daily', 'morning', 'evening', 'weekdays', 'weekly', 'monthly', 'and'] as const;
type Key = (typeof KEYS)[number];

// prettier-ignore
const WORDS: Record<string, string[]> = {
  en: ['every|each', 'everyday|once a day', 'mornings?', 'evenings?', '(?:(?:week|work) ?|working |business )days?', 'once a week', 'once a month', 'and|or|&|/'],
  de: ['jede[nrs]?|alle', 'täglich', 'morgen', 'abend', 'werktags?|wochentags?|an (?:werk|wochen)tagen', 'wöchentlich', 'monatlich', 'und'],
  fr: ['chaque|tou(?:te)?s les', 'quotidiennement', 'matins?', 'soirs?', 'en semaine|jours ouvrés', '(?!)', 'mensuellement', 'et'],
  es: ['cada|tod[oa]s l[oa]s', 'diariamente|a diario', 'mañanas?', 'noches?', 'entre semana|días laborables', 'semanalmente', 'mensualmente', 'y'],
  it: ['ogni|tutt[ie] (?:i|le)', 'quotidianamente', 'mattin[aeo]', 'ser[ae]', '(?:nei )?giorn[io] (?:ferial[ie]|lavorativ[io])', 'settimanalmente', 'mensilmente', 'e'],
  pt: ['(?:a )?cada|tod[oa]s [oa]s|tod[oa]|de \\d+ em(?= \\d)', 'diariamente', 'manh[ãa]s?', 'noites?', '(?:nos |em )?dias? [úu]t(?:eis|il)', 'semanalmente', 'mensalmente', 'e'],
  nl: ['elke?|iedere?|om de(?= \\d)', 'dagelijks', 'ochtend|morgen', 'avond', '(?:op )?(?:werkdag(?:en)?|doordeweekse dag(?:en)?)|doordeweeks', 'wekelijks', 'maandelijks', 'en'],
  ru: ['кажд(?:ый|ую|ое|ые)', 'ежедневно', 'утро', 'вечер', 'по будням', 'еженедельно', 'ежемесячно', 'и'],
  pl: ['(?:w )?każd[yąe]|co', 'codziennie', 'rano', 'wieczór', 'w dni robocze', '(?!)', '(?!)', 'i'],
  cs: ['každ(?:ý|ou|é|ých)', 'denně', 'ráno', 'večer', 'v pracovní dny', 'týdně', 'měsíčně', 'a'],
  tr: ['her', '(?!)', 'sabah', 'akşam', 'hafta içi', '(?!)', '(?!)', 've'],
  ja: ['毎週|毎', '毎日', '朝', '晩', '平日', '毎週', '毎月', 'と|、'],
  zh: ['每隔|每个|每個|每', '每日', '天早上', '天晚上', '工作日', '每[周週]', '每个?月', '和|、'],
  ko: ['매주', '매일', '아침', '저녁', '평일', '매주', '매월|매달', '와|과'],
};

/** `on` stands before a day, `through` between two, and `habitual` before days that repeat with no "every". */
const FINER_KEYS = ['afternoon', 'night', 'on', 'through', 'habitual'] as const;
type FinerKey = (typeof FINER_KEYS)[number];

// prettier-ignore
const FINER_WORDS: Record<string, string[]> = {
  it: ['pomeriggio?', 'nott[ei]', 'il|la|di|dal', 'a|al|alla', '(?:dal?|dalla) (?=\\S+ al?(?:la)? )|^(?:il|la|di) (?!\\S+ (?:\\d|prossim))'],
  pt: ['tardes?', 'madrugadas?', 'n[ao]s?|às?|aos?|de', 'a|à|até', 'de (?=\\S+ (?:a|à|até) )|(?:às|nas|aos|nos) '],
  nl: ['(?:na)?middag', 'nacht', 'op|van', 't/m|tot en met', '(?:van )?(?=\\S+ (?:t/m|tot en met) )|op (?=\\S+dagen)'],
};

const UNITS = { second: SECOND, minute: MINUTE, hour: HOUR, day: DAY, week: 7 * DAY, month: 0, year: 0 };
export type Unit = keyof typeof UNITS;
const ENGLISH_SHORT: Partial<Record<Unit, string>> = {
  second: '|secs?|s',
  minute: '|mins?|m',
  hour: '|hrs?|h',
  day: '|d',
};

/** Each is the source of a pattern. */
export interface Language extends Record<Key | FinerKey, string> {
  /** From Sunday. */
  days: string[];
  units: { unit: Unit; length: number; names: string }[];
}

function dayNames(tag: string): string[] {
  const format = new Intl.DateTimeFormat(tag, { weekday: 'long', timeZone: 'UTC' });
  return [4, 5, 6, 7, 8, 9, 10].map((date) => {
    const name = format.format(Date.UTC(1970, 0, date));
    if (tag === 'en') return `${name}s?|${name.slice(0, 3)}(?:s|rs?)?`;
    if (tag === 'zh') return `(?:星期|周|週)${name.at(-1)}`;
    // Accents are often left out. "Segunda" and "quarta" are ordinals too.
    const loose = name.replaceAll(/[ìçá]/g, (letter) => `[${letter}${letter.normalize('NFD')[0]}]`);
    if (tag === 'pt') return `${loose.replace('-feira', '')}s?(?:[- ]feiras?)?(?! semana| hora)`;
    if (tag === 'it') return loose.replace(/o$/, '[oi]').replace(/ca$/, 'c(?:a|he)');
    if (tag === 'nl') return `${name}(?:en|s)?`;
    // Plurals and cases change the ending.
    return `${name.replace(/[аa]$/, '[аaуęu]').replace(/曜日$/, '曜日?')}s?`;
  });
}

function languageOf(tag: string): Language {
  const units = (Object.keys(UNITS) as Unit[]).map((unit) => {
    const format = new Intl.NumberFormat(tag, { style: 'unit', unit, unitDisplay: 'long' });
    const names = [5, 2, 1].map((count) => format.format(count).replace(/[\d\s]/g, ''));
    return {
      unit,
      length: UNITS[unit],
      names: names.join('|') + (tag === 'en' ? (ENGLISH_SHORT[unit] ?? '') : ''),
    };
  });
  const own = Object.fromEntries(KEYS.map((key, index) => [key, `(?:${WORDS[tag]![index]})`]));
  const finer = Object.fromEntries(
    FINER_KEYS.map((key, index) => [key, `(?:${FINER_WORDS[tag]?.[index] ?? '(?!)'})`]),
  );
  return { ...({ ...own, ...finer } as Record<Key | FinerKey, string>), days: dayNames(tag), units };
}

export const baseOf = (locale: string): string => locale.toLowerCase().split(/[-_]/)[0]!;

/** The display language, and English, which people type in any editor. */
export function languagesFor(locale: string): Language[] {
  return [...new Set([baseOf(locale), 'en'])].filter((tag) => Object.hasOwn(WORDS, tag)).map(languageOf);
}
