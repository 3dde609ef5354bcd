-- The journal. Everything but the last two tables follows from it, and is kept only so that nothing need be replayed.
CREATE TABLE entries (id INTEGER PRIMARY KEY, undoable INTEGER NOT NULL, body TEXT NOT NULL) STRICT;
CREATE TRIGGER entries_stay BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
-- A campaign that has only its first entry may give way to an imported one.
CREATE TRIGGER entries_last BEFORE DELETE ON entries WHEN (SELECT max(id) FROM entries) > 1
  BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

-- Each key's present value, with the first two characters that it is about and the soonest of its ends.
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL, who INTEGER, other INTEGER, due INTEGER) STRICT, WITHOUT ROWID;
CREATE INDEX state_who ON state (who) WHERE who IS NOT NULL;
CREATE INDEX state_other ON state (other) WHERE other IS NOT NULL;
CREATE INDEX state_due ON state (due) WHERE due IS NOT NULL;

-- The entries that read or changed each key, and those that name each character.
CREATE TABLE uses (key TEXT, entry INTEGER, PRIMARY KEY (key, entry)) STRICT, WITHOUT ROWID;
CREATE TABLE mentions (character INTEGER, entry INTEGER, PRIMARY KEY (character, entry)) STRICT, WITHOUT ROWID;

-- What players have been told, under numbers of its own.
CREATE TABLE told (number INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;

-- The web table's links, and the answers to taps, so that one sent twice acts once. No export holds either.
CREATE TABLE seats (token TEXT PRIMARY KEY, seat TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE taps (id INTEGER PRIMARY KEY, tap TEXT NOT NULL UNIQUE, answer TEXT NOT NULL) STRICT;
