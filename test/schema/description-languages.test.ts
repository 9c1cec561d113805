import assert from 'node:assert/strict';
import { readDescription } from '../../src/schema/describe/description.ts';
import { checked } from '../support/definitions.ts';

/** A Wednesday noon, on this machine's clock. */
const now = new Date(2027, 0, 6, 12).getTime();
const daily = (at) => ({ repeat: 'daily', at });
const weekly = (on, at) => ({ repeat: 'weekly', on, at });
const workdays = (at) => weekly(['monday', 'tuesday', 'wednesday', 'thursday', 'friday'], at);
const twice = { cron: '0 9,17 * * *' };

const LANGUAGES = {
  it: {
    task: 'Riassumi le notizie',
    schedules: {
      'tutti i giorni alle 18:30': daily('18:30'),
      'quotidianamente alle ore 9': daily('09:00'),
      'tutte le sere alle 8': daily('20:00'),
      'ogni mattina alle 7': daily('07:00'),
      'ogni notte alle 2': daily('02:00'),
      'ogni giorno alle 3 del pomeriggio': daily('15:00'),
      'ogni giorno alle 9 e alle 17': twice,
      'ogni lunedi e giovedì alle 14.30': weekly(['monday', 'thursday'], '14:30'),
      'tutte le domeniche alle 10': weekly('sunday', '10:00'),
      'ogni venerdì sera': weekly('friday', '18:00'),
      'settimanalmente il venerdì alle 9': weekly('friday', '09:00'),
      'ogni giorno feriale alle 7': workdays('07:00'),
      'dal lunedì al venerdì alle 9': workdays('09:00'),
      'mensilmente alle 9': { repeat: 'monthly', on: '1', at: '09:00' },
      'ogni 15 minuti': { every: '15m' },
      'il lunedì 11 gennaio alle 9': { once: '2027-01-11 09:00' },
      'domani alle 9': { once: '2027-01-07 09:00' },
    },
    unread: {
      'ogni giorno tranne domenica alle 9,': 'tranne domenica',
      'ogni ora dalle 9 alle 17': 'dalle 9 alle 17',
      'ogni giorno alle 9 e un quarto': 'e un quarto',
      'il 15 di ogni mese': 'il 15 di',
    },
    counting: ['ogni giorno', 'Le 5 notizie principali'],
    limit: 'ogni giorno controlla se costa meno di 500 €',
  },
  'pt-br': {
    task: 'Resuma as notícias',
    schedules: {
      'todo dia às 9h': daily('09:00'),
      'todos os dias as 18h30': daily('18:30'),
      'diariamente às 9 horas': daily('09:00'),
      'todo dia às 8 da noite': daily('20:00'),
      'todo dia às 2 da madrugada': daily('02:00'),
      'todo dia ao meio-dia': daily('12:00'),
      'todo dia à meia-noite': daily('00:00'),
      'todas as manhãs às 7h': daily('07:00'),
      'toda tarde às 3': daily('15:00'),
      'todo dia às 9h e às 17h': twice,
      'todas as segundas-feiras às 9h': weekly('monday', '09:00'),
      'toda terca e quinta às 14h': weekly(['tuesday', 'thursday'], '14:00'),
      'às segundas às 9h': weekly('monday', '09:00'),
      'toda sexta à noite': weekly('friday', '18:00'),
      'semanalmente na sexta às 9h': weekly('friday', '09:00'),
      'todo dia útil às 7h': workdays('07:00'),
      'de segunda a sexta às 9h': workdays('09:00'),
      'mensalmente às 9h': { repeat: 'monthly', on: '1', at: '09:00' },
      'a cada 15 minutos': { every: '15m' },
      'de 2 em 2 horas': { every: '2h' },
      'na sexta às 9h': { once: '2027-01-08 09:00' },
      'amanhã às 9h': { once: '2027-01-07 09:00' },
      'amanhã às 8 da noite': { once: '2027-01-07 20:00' },
    },
    unread: {
      'todo dia às 9h exceto domingo,': 'exceto domingo',
      'a cada hora das 9 às 17': 'das 9 às 17',
      'todo dia 15 às 9h': '15 às 9h',
      'todo dia às 9 e meia': 'e meia',
    },
    counting: ['todo dia', 'As 5 notícias principais'],
    limit: 'todo dia veja se está abaixo de 500 €',
  },
  nl: {
    task: 'Vat het nieuws samen',
    schedules: {
      'iedere dag om 18.30 uur': daily('18:30'),
      'dagelijks om 9u30': daily('09:30'),
      'elke morgen om 7 uur': daily('07:00'),
      'elke avond om 8 uur': daily('20:00'),
      "elke dag om 8 uur 's avonds": daily('20:00'),
      "elke dag om 3 uur 's middags": daily('15:00'),
      "elke dag om 2 uur 's nachts": daily('02:00'),
      'elke dag om 9:00 en 17:00': twice,
      'elke maandag en donderdag om 14:30': weekly(['monday', 'thursday'], '14:30'),
      'op maandagen om 9 uur': weekly('monday', '09:00'),
      'elke vrijdagavond om 8 uur': weekly('friday', '20:00'),
      'wekelijks op vrijdag om 9 uur': weekly('friday', '09:00'),
      'op werkdagen om 8:30': workdays('08:30'),
      'elke maandag t/m vrijdag om 9 uur': workdays('09:00'),
      'van maandag tot en met vrijdag om 9 uur': workdays('09:00'),
      'maandelijks om 9 uur': { repeat: 'monthly', on: '1', at: '09:00' },
      'om de 2 uur': { every: '2h' },
      'morgen om 9 uur': { once: '2027-01-07 09:00' },
      "morgen om 8 uur 's avonds": { once: '2027-01-07 20:00' },
    },
    unread: {
      'elke dag om 9 uur behalve op zondag,': 'behalve op zondag',
      'elk uur tussen 9:00 en 17:00': 'tussen 9:00 en 17:00',
      'elke dag om half 9': 'om half 9',
      'elke maand op de 15e': 'op de 15e',
    },
    counting: ['elke dag', 'De 5 nieuwste berichten samenvatten'],
    limit: 'elke dag kijken of de prijs onder 500 € is',
  },
};

for (const [locale, { task, schedules, unread, counting, limit }] of Object.entries(LANGUAGES)) {
  describe(`a description in the display language ${locale}`, () => {
    const read = (description) => readDescription(description, { now, locale });

    for (const [phrase, schedule] of Object.entries(schedules)) {
      it(`reads "${phrase}"`, () => {
        for (const description of [`${phrase}, ${task}`, `${phrase} ${task}`]) {
          const { settings, notUnderstood } = read(description);
          assert.deepEqual(
            [settings.when, settings.do, notUnderstood],
            [{ schedule }, { ask: { prompt: task } }, []],
          );
          checked(settings);
        }
      });
    }

    for (const [phrase, part] of Object.entries(unread)) {
      it(`says that it did not use "${part}"`, () => {
        const { settings, notUnderstood } = read(`${phrase} ${task}`);
        assert.deepEqual([notUnderstood, settings.do], [[part], { ask: { prompt: task } }]);
      });
    }

    it("leaves a task's own number to it", () => {
      const { settings, notUnderstood } = read(counting.join(' '));
      assert.deepEqual([settings.do.ask.prompt, notUnderstood], [counting[1], []]);
    });

    it('reads a price limit', () => {
      assert.deepEqual(read(limit).settings.notify, { below: 500, currency: 'EUR' });
    });
  });
}
