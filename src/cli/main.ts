#!/usr/bin/env node
import { homeFolder } from '../link/home.ts';
import { ownOrStandBy } from '../link/owner/stand-by.ts';

if (process.argv[2] !== 'serve') throw new Error('Only serve is built yet');
const controller = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
await ownOrStandBy({ home: homeFolder(), owner: 'server', signal: controller.signal });
