/** In "iPhone 15 799 €" the 15 may end a name, and in "Sofa 15 799 €" it counts thousands. Only a reader can tell. */
import { parseAmounts, type Amount } from '../../schema/money.ts';

const LONGEST_WORD = 30;
/** A thin or unbreakable space was put there to group, and no price starts with 0. */
const LOOSE_GROUP = /^\d{1,3} (?=[1-9]\d\d.*\D$)/;
const WORD_BEFORE = /([\p{L}\p{M}]+)(?:[^\S\r\n\t]#?|-)$/u;
/** Words that lead to a price, and so end no name. */
const LEADS_TO_PRICE = new RegExp(
  `^(?:${[
    'price[ds]?|amount|total|costs?|is|was|are|now|today|currently|only|just|for|from|at|to|of|about|around|and|or',
    'preis|kostet|ist|jetzt|nur|für|ab|auf',
    'prix|co[uû]te|est|à|de|pour|dès|seulement|maintenant|environ',
    'precio|cuesta|es|por|desde|prezzo|costa|è|da|preço|custa|é|prijs|kost|voor|vanaf',
    'pris|priset|kostar|koster|är|er|nu|nå|för|från|fra|hinta|maksaa|on',
    'cena|kosztuje|stojí|wynosi|je|za|od|ár|ára|цена|стоит|стоимость|итого|за|от|ціна|коштує|від',
  ].join('|')})$`,
  'i',
);

/** The amount, with no value if its first digits could belong to the word before it. */
export function doubtedAfterName(amount: Amount, text: string): Amount {
  const head = LOOSE_GROUP.exec(amount.text)?.[0];
  if (!head || amount.value === undefined || amount.currencies.length === 0) return amount;
  const word = WORD_BEFORE.exec(text.slice(Math.max(0, amount.start - LONGEST_WORD), amount.start))?.[1];
  if (!word || LEADS_TO_PRICE.test(word)) return amount;
  const shorter = parseAmounts(amount.text.slice(head.length))[0]?.value;
  const doubt = `"${word} ${amount.text}" could mean ${amount.value} or ${shorter}`;
  return shorter === undefined ? amount : { ...amount, value: undefined, doubt };
}
