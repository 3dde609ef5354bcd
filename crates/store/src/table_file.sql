-- Every link that the folder's table has given out or taken over. A revoked one keeps its row, with no seat, so that an
-- old copy of a campaign cannot bring it back. The game master's has the campaign 0.
CREATE TABLE IF NOT EXISTS links (token TEXT PRIMARY KEY, campaign INTEGER NOT NULL, seat TEXT) STRICT;
CREATE INDEX IF NOT EXISTS links_in_use ON links (campaign) WHERE seat NOT NULL;
-- Where the game master has said whether a character's seat may be taken.
CREATE TABLE IF NOT EXISTS offers (
  campaign INTEGER, character INTEGER, offered INTEGER NOT NULL, PRIMARY KEY (campaign, character)
) STRICT;
-- For each file that a table was started on, the one that it went on to play.
CREATE TABLE IF NOT EXISTS playing (started_on TEXT PRIMARY KEY, file TEXT NOT NULL) STRICT;
-- Each campaign that has been served. A copy under another name is another. Pages know theirs by its stamp.
CREATE TABLE IF NOT EXISTS campaigns (
  id INTEGER PRIMARY KEY, file TEXT NOT NULL, identity TEXT NOT NULL, stamp INTEGER NOT NULL
) STRICT;
-- The campaigns that are listed apart.
CREATE TABLE IF NOT EXISTS put_away (file TEXT PRIMARY KEY) STRICT;
-- It has a row once every link has been revoked at once. No link is taken over from a campaign's file after that.
CREATE TABLE IF NOT EXISTS all_revoked (once INTEGER PRIMARY KEY) STRICT;
-- Each stands for the game master's link for a short while, where the link itself would be seen by others.
CREATE TABLE IF NOT EXISTS tickets (ticket TEXT PRIMARY KEY, until INTEGER NOT NULL) STRICT;
-- For each campaign's stamp, the last entry of the latest copy that the game master took or brought.
CREATE TABLE IF NOT EXISTS copies (stamp INTEGER PRIMARY KEY, entry INTEGER NOT NULL) STRICT;
