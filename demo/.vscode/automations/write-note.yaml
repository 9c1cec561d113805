name: Write a note
when:
  schedule: { every: 5s }
do:
  command: node scripts/write-note.mjs
