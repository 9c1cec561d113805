import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

const file = process.argv[2];
const count = readFileSync(file, 'utf8').match(/\S+/g)?.length ?? 0;
console.log(`${basename(file)} has ${count} ${count === 1 ? 'word' : 'words'}`);
