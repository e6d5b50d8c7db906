CREATE TABLE IF NOT EXISTS sittings (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, listener TEXT NOT NULL, kind TEXT NOT NULL,
    question TEXT, candidates TEXT NOT NULL, plan TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS votes (
    sitting INTEGER NOT NULL REFERENCES sittings, trial INTEGER NOT NULL, at TEXT NOT NULL,
    choice TEXT NOT NULL, audio_a TEXT NOT NULL, audio_b TEXT NOT NULL,
    PRIMARY KEY (sitting, trial));
