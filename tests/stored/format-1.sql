-- A study.db as format 1 stores it. Never change this file: later releases must still open it.
CREATE TABLE thresholds (axis TEXT PRIMARY KEY, value REAL NOT NULL);
CREATE TABLE candidates (
    name TEXT PRIMARY KEY, settings TEXT NOT NULL, notes TEXT NOT NULL, cost TEXT NOT NULL);
CREATE TABLE history (id INTEGER PRIMARY KEY, at TEXT NOT NULL, result TEXT NOT NULL);
CREATE TABLE sittings (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, listener TEXT NOT NULL, kind TEXT NOT NULL,
    question TEXT, candidates TEXT NOT NULL, plan TEXT NOT NULL);
CREATE TABLE votes (
    sitting INTEGER NOT NULL REFERENCES sittings, trial INTEGER NOT NULL, at TEXT NOT NULL,
    choice TEXT NOT NULL, audio_a TEXT NOT NULL, audio_b TEXT NOT NULL,
    PRIMARY KEY (sitting, trial));
PRAGMA user_version = 1;
INSERT INTO thresholds VALUES ('voice', 0.65);
INSERT INTO candidates VALUES ('f5/nfe32', '{"nfe": "32"}', 'Best so far', '$2');
INSERT INTO history VALUES (1, '2027-01-02T10:00:00+00:00', '{"format": 1,
  "headline": "f5/nfe32 is ready: zero-shot is enough.",
  "thresholds": {"voice": 0.65, "pronunciation": 0.7},
  "baselines": {"voice": {"scorer": "v1", "reason": null, "floor": 0.1, "ceiling": 0.4},
                "pronunciation": {"scorer": "p1", "reason": null, "floor": 0.7, "ceiling": 0.85}},
  "candidates": [{"name": "f5/nfe32", "verdict": "ready", "confident": true, "labels": [],
    "voice": {"ratio": 0.9}, "pronunciation": {"ratio": 0.8}, "audio": "0123456789abcdef",
    "details": {"settings": {"nfe": "32"}, "notes": "Best so far", "cost": "$2"}}]}');
INSERT INTO sittings VALUES (1, '2027-01-02T10:05:00+00:00', 'Mei', 'preference', 'voice',
  '["f5/nfe16", "f5/nfe32"]',
  '[["s01", "f5/nfe16", "f5/nfe32", null], ["s02", "f5/nfe32", "f5/nfe16", null]]');
INSERT INTO votes VALUES (1, 0, '2027-01-02T10:05:10+00:00', 'b', 'aaaa', 'bbbb');
