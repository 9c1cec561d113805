name: Count words
when:
  folder: { path: inbox, per_file: true, events: [added, changed], settle: fast }
do:
  command: node scripts/count-words.mjs {{file.path}}
  cwd: .
