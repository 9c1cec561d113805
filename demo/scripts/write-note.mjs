import { writeFileSync } from 'node:fs';

const note = `It is ${new Date().toLocaleTimeString()} and all is well.`;
writeFileSync('inbox/note.txt', note);
console.log(`Wrote "${note}" to inbox/note.txt`);
