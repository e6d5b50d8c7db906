CREATE TABLE IF NOT EXISTS sittings (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, listener TEXT NOT NULL, kind TEXT NOT NULL,
    question TEXT, candidates TEXT NOT NULL, plan TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS votes (
    sitting INTEGER NOT NULL REFERENCES sittings, trial INTEGER NOT NULL, at TEXT NOT NULL,
    choice TEXT NOT NULL, audio_a TEXT NOT NULL, audio_b TEXT NOT NULL,
    PRIMARY KEY (sitting, trial));
-- A test that was exported as a page. Its plan stays here, so the page need not hold it.
CREATE TABLE IF NOT EXISTS pages (
    id TEXT PRIMARY KEY, at TEXT NOT NULL, kind TEXT NOT NULL, question TEXT,
    candidates TEXT NOT NULL, plan TEXT NOT NULL, audio TEXT NOT NULL);
-- One browser's run through a page, and the sitting that it was imported as.
CREATE TABLE IF NOT EXISTS page_sittings (
    page TEXT NOT NULL REFERENCES pages, run TEXT NOT NULL,
    sitting INTEGER NOT NULL REFERENCES sittings, PRIMARY KEY (page, run));
