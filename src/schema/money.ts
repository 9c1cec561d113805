/** Amounts of money in text, as people around the world write them. */

export interface Amount {
  /** As it was written, with its currency, and where. */
  text: string;
  start: number;
  end: number;
  /** Undefined if its digits can be read in two ways; `doubt` then says how. */
  value: number | undefined;
  doubt?: string;
  /** The ISO code, if it was named or its sign has only one. */
  currency: string | undefined;
  /** All that its sign can stand for, the commonest first: `$` is USD, CAD, … Empty for a bare number. */
  currencies: string[];
}

const DOLLARS = 'USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP';
const SIGNS: [names: string, codes: string][] = [
  ['€ euro euros', 'EUR'],
  ['£ pound pounds', 'GBP'],
  ['$ ＄ dollar dollars', DOLLARS],
  ['US$', 'USD'],
  ['C$ CA$', 'CAD'],
  ['A$ AU$', 'AUD'],
  ['NZ$', 'NZD'],
  ['S$', 'SGD'],
  ['HK$', 'HKD'],
  ['MX$', 'MXN'],
  ['NT$', 'TWD'],
  ['R$ reais', 'BRL'],
  ['¥ ￥', 'JPY CNY'],
  ['円 yen JP¥', 'JPY'],
  ['元', 'CNY TWD'],
  ['yuan RMB CN¥', 'CNY'],
  ['₩ 원', 'KRW'],
  ['₹ rupees', 'INR'],
  ['Rs Rs.', 'INR PKR LKR NPR'],
  ['₽ руб руб.', 'RUB'],
  ['₴ грн', 'UAH'],
  ['₺ TL', 'TRY'],
  ['₪', 'ILS'],
  ['₫', 'VND'],
  ['฿', 'THB'],
  ['₱', 'PHP'],
  ['₦', 'NGN'],
  ['Rp', 'IDR'],
  ['zł', 'PLN'],
  ['Kč', 'CZK'],
  ['Fr. francs', 'CHF'],
  ['kr kr.', 'SEK NOK DKK ISK'],
  ['₿', 'BTC'],
];
const CODES = new Set(
  `${SIGNS.map(([, codes]) => codes).join(' ')} HUF RON BGN ZAR AED SAR EGP MYR KES BDT KWD BHD ETH`.split(
    ' ',
  ),
);
/** Codes that are words too count only in capitals. */
const WORD_CODES = /^(try|cop|php|rub|ron|cad|ars)$/i;
const CODES_BY_SIGN = new Map(
  SIGNS.flatMap(([names, codes]) => names.split(' ').map((name) => [name.toLowerCase(), codes.split(' ')])),
);
/** Prices in these can have three decimals, so "1.299" is not plainly a thousand and more. */
const FINE_CURRENCIES = /^(KWD|BHD|BTC|ETH)$/;
const WHOLE_CURRENCIES = /^(JPY|KRW|IDR|VND|CLP|COP|ISK|HUF)$/;

const SCALES: Record<string, number> = {
  k: 1e3,
  thousand: 1e3,
  million: 1e6,
  billion: 1e9,
  bn: 1e9,
  m: 1e6,
  lakh: 1e5,
  crore: 1e7,
  千: 1e3,
  천: 1e3,
  万: 1e4,
  萬: 1e4,
  만: 1e4,
  億: 1e8,
  亿: 1e8,
  억: 1e8,
};

const SIGN = [...CODES_BY_SIGN.keys(), ...CODES]
  .toSorted((a, b) => b.length - a.length)
  .map((sign) => sign.replaceAll(/[$.]/g, '\\$&'))
  .join('|');
const SIGN_BEFORE = new RegExp(`(?<![a-z])(${SIGN})[^\\S\\n]?$`, 'i');
const SIGN_AFTER = new RegExp(`^(?:[.,][-–])?[^\\S\\n]?(${SIGN})(?![a-z])`, 'i');
/** Says which dollar: "AU $499", "CAD $499", "$499 (CAD)". */
const DOLLAR_BEFORE = new RegExp(`(?<![A-Za-z])(${DOLLARS.replaceAll(' ', '?|')})[^\\S\\n]?\\$[^\\S\\n]?$`);
const CODE_AFTER = /^ ?\(([A-Z]{3})\)/;
/** A scale or cents that the number would be wrong without: "$1.2B", "€3 Mio.", "499€99", "$19⁹⁹". */
const GOES_ON =
  / ?(?:[kmbt]|mm|mn|bn|tn|mil|mio|mrd|trillion|[mb]illions)(?![\p{L}\p{N}-])|(?<=€)\d\d(?!\d)|[⁰¹²³⁴-⁹]{2}/iuy;
const LONGEST_SIGN = 12;
const LONGEST_NUMBER = 40;
const EAST_ASIAN = String.raw`(?:\d[\d,.]{0,12}[千천万萬만億亿억]+ ?)+(?:\d[\d,]{0,4})?`;
const EXPONENTIAL = String.raw`\d(?:\.\d+)?e[-+]\d\d?(?!\d)`;
/** The 5 of "PS5 499 €" starts no group. */
const SPACED = String.raw`(?:(?<![a-z])|(?<=(?<![a-z])(?:${SIGN})))\d{1,3}(?:[ \u00a0\u2007\u2009\u202f'’]\d{3}(?!\d))+(?:[.,]\d+)?`;
const NUMBER = new RegExp(
  String.raw`${EAST_ASIAN}|${EXPONENTIAL}|(?:${SPACED}|\d+(?:[.,]\d+)*|(?<![\p{L}.])\.\d+)(?:(k|m|bn| (?:thousand|million|billion|lakh|crore))(?![a-z]))?`,
  'giu',
);

/** The ISO codes that a sign, name or code can stand for; none if it is not a currency's. */
export function currenciesOf(sign: string): string[] {
  const name = sign.trim();
  return CODES_BY_SIGN.get(name.toLowerCase()) ?? (/^[a-z]{3}$/i.test(name) ? [name.toUpperCase()] : []);
}

/** Each number that the digits can mean: none if they are no number, as in a version or a date. */
function readings(digits: string, currencies: string[], euroSignFollows = false): number[] {
  const plain = digits.replaceAll(/[\s'’]/g, '');
  const grouped = Number(plain.replaceAll(/[.,]/g, ''));
  const decimal = Number(plain.replace(/[.,](?=.*[.,])/g, '').replace(',', '.'));
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) {
    const [currency = ''] = currencies;
    if (WHOLE_CURRENCIES.test(currency)) return [grouped];
    // A comma before three digits groups them, except in a price such as that of fuel: 1,799 €.
    const mayBeFuel = euroSignFollows && /^\d,\d\d[1-9]$/.test(digits);
    if (digits.includes(',')) return mayBeFuel ? [grouped, decimal] : [grouped];
    const pointIsDecimal = !currency || FINE_CURRENCIES.test(currency);
    return pointIsDecimal ? [decimal] : [grouped, decimal];
  }
  if (/^\d*([.,]\d+)?$/.test(plain)) return [decimal];
  if (/^\d{1,3}([.,])(\d{2,3}\1)*\d{3}$/.test(plain)) return [grouped];
  return /^\d{1,3}((,\d{2,3})+\.|(\.\d{3})+,)\d+$/.test(plain) ? [decimal] : [];
}

const scaled = (value: number, scale: number): number => Number((value * scale).toPrecision(15));

/** Such as 1億2千万, where a unit multiplies all before it that is smaller. */
function eastAsianValue(written: string): number {
  const parts: number[] = [];
  for (const [, digits, unit] of written.matchAll(/([\d,.]*)([^\d,. ]?)/g)) {
    const scale = SCALES[unit!] ?? 1;
    let part = Number(digits!.replaceAll(',', ''));
    while (parts.length > 0 && parts.at(-1)! < scale) part += parts.pop()!;
    parts.push(scaled(part, scale));
  }
  return parts.reduce((sum, part) => sum + part, 0);
}

function valuesOf(
  written: string,
  scaleName: string | undefined,
  currencies: string[],
  euroSignFollows: boolean,
): number[] {
  if (/[千천万萬만億亿억]/.test(written)) return [eastAsianValue(written)].filter(Number.isFinite);
  if (/e[-+]/i.test(written)) return [Number(written)];
  if (scaleName === undefined) return readings(written, currencies, euroSignFollows);
  const scale = SCALES[scaleName.trim().toLowerCase()]!;
  return readings(written.slice(0, -scaleName.length), []).map((value) => scaled(value, scale));
}

function signIn(pattern: RegExp, text: string): RegExpExecArray | undefined {
  const match = pattern.exec(text);
  return match && (!WORD_CODES.test(match[1]!) || CODES.has(match[1]!)) ? match : undefined;
}

function signBefore(lead: string): { index: number; currencies: string[] } | undefined {
  const dollar = DOLLAR_BEFORE.exec(lead);
  if (dollar)
    return {
      index: dollar.index,
      currencies: currenciesOf('$').filter((code) => code.startsWith(dollar[1]!)),
    };
  const sign = signIn(SIGN_BEFORE, lead);
  return sign && { index: sign.index, currencies: currenciesOf(sign[1]!) };
}

function doubtAbout(whole: string, values: number[], more: string | undefined): string | undefined {
  if (more) return `"${whole}${more}" is not written out in full`;
  return values.length > 1 ? `"${whole}" could mean ${values.join(' or ')}` : undefined;
}

/** Every number in the text, in order, with its currency if it has one. */
export function parseAmounts(original: string): Amount[] {
  const text = original.replaceAll(/[０-９，．]/g, (wide) => wide.normalize('NFKC'));
  const amounts: Amount[] = [];
  for (const { 0: written, 1: scaleName, index } of text.matchAll(NUMBER)) {
    if (written.length > LONGEST_NUMBER) continue;
    const free = amounts.at(-1)?.end ?? 0;
    const numberEnd = index + written.length;
    const lead = text.slice(Math.max(free, index - LONGEST_SIGN), index);
    const before = signBefore(lead.replace(/[-−]$/, ''));
    const tail = text.slice(numberEnd, numberEnd + LONGEST_SIGN);
    let after = signIn(SIGN_AFTER, tail) ?? (before && signIn(CODE_AFTER, tail));
    // In "2 $30" the sign is the next number's, and in "$5 CAD" the code says which dollar.
    if (after && /^\s/.test(after[0]) && /\d/.test(text[numberEnd + after[0].length] ?? ''))
      after = undefined;
    if (after && before && !before.currencies.includes(after[1]!.toUpperCase())) after = undefined;
    const sign = after ?? before;
    const end = numberEnd + (after?.[0].length ?? 0);
    const currencies = after ? currenciesOf(after[1]!) : (before?.currencies ?? []);
    let start = before ? index - lead.length + before.index : index;
    // Part of a name, such as RTX4090 or 5th; or a length, such as 5m.
    const inWord = /[a-z_]$/i.test(lead) || /^[a-z_]/i.test(text.slice(numberEnd, numberEnd + 1));
    if (!sign && (inWord || scaleName?.toLowerCase() === 'm')) continue;
    const minusFirst = start > free && /(^|[\s(:=])[-−–]$/.test(text.slice(Math.max(0, start - 2), start));
    if (minusFirst) start--;
    const negative = minusFirst || (before !== undefined && /[-−]$/.test(lead));
    // The dash of "1.299,-" stands for the cents, so the point groups.
    const digits = /^\d{1,3}\.\d{3},[-–]/.test(text.slice(index, numberEnd + 2)) ? `${written},00` : written;
    const values = valuesOf(digits, scaleName, currencies, /€/.test(after?.[1] ?? '')).map((value) =>
      negative ? -value : value,
    );
    if (values.length === 0) continue;
    const whole = original.slice(start, end);
    GOES_ON.lastIndex = end;
    const doubt = doubtAbout(whole, values, sign && GOES_ON.exec(text)?.[0]);
    amounts.push({
      text: whole,
      start,
      end,
      value: doubt ? undefined : values[0],
      ...(doubt && { doubt }),
      currency: currencies.length === 1 ? currencies[0] : undefined,
      currencies,
    });
  }
  return amounts;
}

const PREFIXES: Record<string, string> = { USD: '$', GBP: '£', JPY: '¥', INR: '₹', KRW: '₩' };

/** `520 €`, `$1,299.90`, `75 CHF`. `currency` is a code or a sign. */
export function formatAmount(value: number, currency?: string): string {
  const [whole, decimals] = String(Math.abs(value)).split('.');
  const cents = decimals === undefined ? '' : `.${decimals.padEnd(currency ? 2 : 0, '0')}`;
  const digits = whole!.replaceAll(/\B(?=(\d{3})+$)/g, ',') + cents;
  const minus = value < 0 ? '-' : '';
  if (!currency) return minus + digits;
  const codes = currenciesOf(currency);
  const code = codes.length === 1 ? codes[0]! : currency;
  const prefix = PREFIXES[code] ?? Object.values(PREFIXES).find((sign) => sign === code);
  return prefix ? minus + prefix + digits : `${minus}${digits} ${code === 'EUR' ? '€' : code}`;
}
