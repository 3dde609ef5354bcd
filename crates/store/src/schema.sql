-- The journal. An entry's body is its JSON in a zlib stream, and `told` is the number that players know it by.
CREATE TABLE journal (id INTEGER PRIMARY KEY, undoable INTEGER NOT NULL, told INTEGER, body BLOB NOT NULL) STRICT;
CREATE UNIQUE INDEX journal_told ON journal (told) WHERE told IS NOT NULL;
CREATE TRIGGER journal_stays BEFORE UPDATE ON journal BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
-- A campaign that has only its first entry may give way to an imported one.
CREATE TRIGGER journal_lasts BEFORE DELETE ON journal WHEN (SELECT max(id) FROM journal) > 1
  BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

-- The next four tables follow from the journal, and are kept so that nothing need be replayed.
-- Every key that has been used, with what it holds now. The index on `due` is the clock's queue.
CREATE TABLE keys (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, held TEXT, due INTEGER) STRICT;
CREATE INDEX keys_due ON keys (due) WHERE due IS NOT NULL;
-- The characters that each key names, and whether each is the first that it names.
CREATE TABLE key_characters (character INTEGER, key INTEGER, first INTEGER NOT NULL, PRIMARY KEY (character, key))
  STRICT, WITHOUT ROWID;
-- The entries that read or changed each key, and those that name each character.
CREATE TABLE key_uses (key INTEGER, entry INTEGER, PRIMARY KEY (key, entry)) STRICT, WITHOUT ROWID;
CREATE TABLE entry_characters (character INTEGER, entry INTEGER, PRIMARY KEY (character, entry)) STRICT, WITHOUT ROWID;

-- No export holds the rest. This tells the campaign, and its copies, from every other.
CREATE TABLE identity (id TEXT NOT NULL) STRICT;
INSERT INTO identity VALUES (hex(randomblob(16)));
-- The links that a file of format 1 came with, until the web table takes them over.
CREATE TABLE old_links (token TEXT PRIMARY KEY, seat TEXT NOT NULL) STRICT, WITHOUT ROWID;
-- What each recent tap did, so that one sent twice acts once.
CREATE TABLE receipts (id INTEGER PRIMARY KEY, tap TEXT NOT NULL UNIQUE, receipt TEXT NOT NULL) STRICT;
