import type { Idea } from '../ideas.ts';

export const WEB_IDEAS: Idea[] = [
  {
    id: 'morning-brief',
    title: 'Morning brief',
    summary: "The weather and the day's top stories, every weekday at eight.",
    icon: 'coffee',
    scope: 'home',
    needsModel: true,
    adjust: 'Put in your city and the sites that you read.',
    text: `name: Morning brief
when:
  schedule: { cron: "0 8 * * MON-FRI" }
do:
  agent:
    instructions: |
      Write my brief for {{date}}, in under 150 words.
      Start with the weather, from https://wttr.in/Berlin?format=4
      Then give the five stories on https://news.ycombinator.com/ that matter
      most to a programmer, each in one line with its link.
      If a source can't be read, say so.
queue:
  max_late: 6h # by the evening it is no morning brief
`,
  },
  {
    id: 'price-watch',
    title: 'Price watch',
    summary: 'Hear when a price drops below your limit, and not before.',
    icon: 'tag',
    scope: 'home',
    needsModel: true,
    adjust: "Put in the product's address, your limit and its currency.",
    text: `name: Price watch
when:
  schedule: { every: 6h }
do:
  agent:
    instructions: |
      Read https://shop.example.com/product and give the product's name and
      its price today, in one sentence. Leave out shipping, used offers and
      other products.
notify: { below: 500, currency: EUR }
limits: { steps: 5 }
`,
  },
  {
    id: 'page-watch',
    title: 'Page watch',
    summary: 'See the lines that changed on a web page.',
    icon: 'eye',
    scope: 'home',
    needsModel: false,
    adjust: "Put in the page's address. To watch only a part of it, add a selector.",
    text: `name: Page watch
when:
  page: { url: "https://example.com/status", every: 1h }
notify: always
`,
  },
  {
    id: 'back-in-stock',
    title: 'Back in stock',
    summary: 'Hear once when something can be ordered again.',
    icon: 'package',
    scope: 'home',
    needsModel: true,
    adjust: "Put in the product's address, and the size or colour that you want.",
    text: `name: Back in stock
when:
  schedule: { every: 2h }
do:
  agent:
    instructions: |
      Read https://shop.example.com/product and say in one sentence whether
      the product can be ordered for delivery now.
notify: available
limits: { steps: 5 }
`,
  },
  {
    id: 'feed-digest',
    title: 'Five-feed digest',
    summary: 'New posts from five feeds, in one digest each morning.',
    icon: 'rss',
    scope: 'home',
    needsModel: true,
    adjust: 'Put in the feeds that you follow.',
    text: `name: Five-feed digest
when:
  feed:
    url:
      - https://code.visualstudio.com/feed.xml
      - https://github.blog/feed/
      - https://nodejs.org/en/feed/blog.xml
      - https://devblogs.microsoft.com/typescript/feed/
      - https://blog.rust-lang.org/feed.xml
    every: 1h
batch: { cron: "30 7 * * *" }
do:
  ask:
    prompt: |
      Write a digest of these posts, the most important first. Give each one
      line with its link, and merge those that tell the same news.

      {{batch.items}}
`,
  },
];
