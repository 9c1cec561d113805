/**
 * Entry N takes a store from format N to N + 1. A released entry is never changed: add another,
 * and a fixture of the new format.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE runs (
     number INTEGER PRIMARY KEY,
     key TEXT NOT NULL,
     status TEXT NOT NULL,
     unread INTEGER NOT NULL,
     at INTEGER NOT NULL,
     bytes INTEGER NOT NULL,
     thread TEXT NOT NULL,
     uses TEXT NOT NULL,
     words TEXT NOT NULL,
     record TEXT NOT NULL,
     ticket TEXT
   );
   CREATE INDEX runs_by_key ON runs (key);
   CREATE INDEX runs_unfinished ON runs (number) WHERE ticket IS NOT NULL;
   CREATE INDEX runs_unread ON runs (number) WHERE unread = 1;
   CREATE TABLE run_event (number INTEGER PRIMARY KEY, text TEXT NOT NULL);
   CREATE TABLE run_entries (number INTEGER PRIMARY KEY, text TEXT NOT NULL);
   CREATE TABLE run_result (number INTEGER PRIMARY KEY, text TEXT NOT NULL);
   CREATE INDEX events_in_files ON run_event (text) WHERE text GLOB '@*';
   CREATE INDEX results_in_files ON run_result (text) WHERE text GLOB '@*';
   CREATE TABLE state (
     owner TEXT NOT NULL,
     name TEXT NOT NULL,
     value TEXT NOT NULL,
     PRIMARY KEY (owner, name)
   ) WITHOUT ROWID;
   CREATE TABLE repeats (
     key TEXT NOT NULL,
     repeat_key TEXT NOT NULL,
     at INTEGER NOT NULL,
     PRIMARY KEY (key, repeat_key)
   ) WITHOUT ROWID;`,
];

export const FORMAT_VERSION = MIGRATIONS.length;
