-- A study.db as format 2 stores it. Never change this file: later releases must still open it.
BEGIN TRANSACTION;
CREATE TABLE candidates (
    name TEXT PRIMARY KEY, settings TEXT NOT NULL, notes TEXT NOT NULL, cost TEXT NOT NULL);
INSERT INTO "candidates" VALUES('zebra/nfe=32','{"nfe": "32"}','Best so far','10,000 yen');
INSERT INTO "candidates" VALUES('fish','{"top_k": "1", "reference": "mine"}','','');
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, name TEXT NOT NULL, why TEXT NOT NULL,
    evidence TEXT NOT NULL);
INSERT INTO "decisions" VALUES(1,'2027-01-04T15:45:06+00:00','zebra/nfe=32','It is me','{"format": 1, "headline": "Only training reached it: zebra/nfe=32 is ready, at 10,000 yen. Against quagga: voice +60 points over 4 sentences (95% interval +60 to +60) and pronunciation +55 points over 4 sentences (95% interval +55 to +55).", "thresholds": {"voice": 0.65, "pronunciation": 0.7}, "baselines": {"voice": {"scorer": "test", "reason": null, "floor": 0.0, "floor_spread": null, "floor_source": "", "ceiling": 1.0, "ceiling_spread": null, "ceiling_source": "", "notes": []}, "pronunciation": {"scorer": "test", "reason": null, "floor": 0.0, "floor_spread": null, "floor_source": "", "ceiling": 1.0, "ceiling_spread": null, "ceiling_source": "", "notes": []}}, "candidates": [{"name": "quagga", "verdict": "neither", "confident": true, "labels": [], "misspoken": 0, "faulty": 0, "next_step": "Check the reference and its transcript, then try another system.", "to_settle": [], "unbeaten": false, "leaks": [], "method": null, "cost": null, "settings": {}, "identical_to": [], "voice": {"raw": 0.3, "ratio": 0.3, "low": 0.3, "high": 0.3, "measured": 4, "clips": 4, "reason": null}, "pronunciation": {"raw": 0.3, "ratio": 0.3, "low": 0.3, "high": 0.3, "measured": 4, "clips": 4, "reason": null}, "audio": "cb840987868dcf98", "own_audio": "4b8d5c367e2f80e0"}, {"name": "zebra/nfe=32", "verdict": "ready", "confident": true, "labels": [], "misspoken": 0, "faulty": 0, "next_step": "Confirm by blind listening, against your best zero-shot candidate.", "to_settle": [], "unbeaten": true, "leaks": [], "method": "trained", "cost": {"text": "10,000 yen", "amount": 10000.0, "unit": "JPY"}, "settings": {"nfe": "32"}, "identical_to": [], "voice": {"raw": 0.9, "ratio": 0.9, "low": 0.9, "high": 0.9, "measured": 4, "clips": 4, "reason": null}, "pronunciation": {"raw": 0.85, "ratio": 0.85, "low": 0.85, "high": 0.85, "measured": 4, "clips": 4, "reason": null}, "audio": "a9ab533ce7d6715d", "own_audio": "4068ae0bf941b064", "details": {"settings": {"nfe": "32"}, "notes": "Best so far", "cost": "10,000 yen", "method": "trained", "accent_cure": ""}}], "own_audio": "980668b8ab59c8cc", "listening": {"1": 2}}');
CREATE TABLE generated_clips (
    candidate TEXT NOT NULL, file TEXT NOT NULL, digest TEXT NOT NULL, text TEXT NOT NULL,
    inputs TEXT NOT NULL, PRIMARY KEY (candidate, file, digest));
INSERT INTO "generated_clips" VALUES('fish','s1.wav','b8a5dff0e9fbff92276b45cc3ef63184','Sentence number 1.','062ce4525b2d2b8e');
CREATE TABLE history (id INTEGER PRIMARY KEY, at TEXT NOT NULL, result TEXT NOT NULL);
INSERT INTO "history" VALUES(1,'2027-01-04T15:45:05+00:00','{"format": 1, "headline": "Only training reached it: zebra/nfe=32 is ready, at 10,000 yen. Against quagga: voice +60 points over 4 sentences (95% interval +60 to +60) and pronunciation +55 points over 4 sentences (95% interval +55 to +55).", "thresholds": {"voice": 0.65, "pronunciation": 0.7}, "baselines": {"voice": {"scorer": "test", "reason": null, "floor": 0.0, "floor_spread": null, "floor_source": "", "ceiling": 1.0, "ceiling_spread": null, "ceiling_source": "", "notes": [], "built_in": false}, "pronunciation": {"scorer": "test", "reason": null, "floor": 0.0, "floor_spread": null, "floor_source": "", "ceiling": 1.0, "ceiling_spread": null, "ceiling_source": "", "notes": [], "built_in": false}}, "candidates": [{"name": "quagga", "verdict": "neither", "confident": true, "labels": [], "misspoken": 0, "faulty": 0, "next_step": "Check the reference and its transcript, then try another system.", "to_settle": [], "unbeaten": false, "leaks": [], "method": null, "cost": null, "settings": {}, "identical_to": [], "voice": {"raw": 0.3, "ratio": 0.3, "low": 0.3, "high": 0.3, "measured": 4, "clips": 4, "reason": null}, "pronunciation": {"raw": 0.3, "ratio": 0.3, "low": 0.3, "high": 0.3, "measured": 4, "clips": 4, "reason": null}, "audio": "cb840987868dcf98", "own_audio": "4b8d5c367e2f80e0"}, {"name": "zebra/nfe=32", "verdict": "ready", "confident": true, "labels": [], "misspoken": 0, "faulty": 0, "next_step": "Confirm by blind listening, against your best zero-shot candidate.", "to_settle": [], "unbeaten": true, "leaks": [], "method": "trained", "cost": {"text": "10,000 yen", "amount": 10000.0, "unit": "JPY"}, "settings": {"nfe": "32"}, "identical_to": [], "voice": {"raw": 0.9, "ratio": 0.9, "low": 0.9, "high": 0.9, "measured": 4, "clips": 4, "reason": null}, "pronunciation": {"raw": 0.85, "ratio": 0.85, "low": 0.85, "high": 0.85, "measured": 4, "clips": 4, "reason": null}, "audio": "a9ab533ce7d6715d", "own_audio": "4068ae0bf941b064", "details": {"settings": {"nfe": "32"}, "notes": "Best so far", "cost": "10,000 yen", "method": "trained", "accent_cure": ""}}], "own_audio": "980668b8ab59c8cc"}');
CREATE TABLE origins (name TEXT PRIMARY KEY, method TEXT, accent_cure TEXT NOT NULL);
INSERT INTO "origins" VALUES('zebra/nfe=32','trained','');
INSERT INTO "origins" VALUES('fish','zero-shot','');
CREATE TABLE page_sittings (
    page TEXT NOT NULL REFERENCES pages, run TEXT NOT NULL,
    sitting INTEGER NOT NULL REFERENCES sittings, PRIMARY KEY (page, run));
INSERT INTO "page_sittings" VALUES('ec3a39e47f1b','0000000a',1);
CREATE TABLE pages (
    id TEXT PRIMARY KEY, at TEXT NOT NULL, kind TEXT NOT NULL, question TEXT,
    candidates TEXT NOT NULL, plan TEXT NOT NULL, audio TEXT NOT NULL);
INSERT INTO "pages" VALUES('ec3a39e47f1b','2027-01-04T15:45:06+00:00','preference','voice','["quagga", "zebra/nfe=32"]','[["s4", "zebra/nfe=32", "quagga", null, null], ["s1", "quagga", "zebra/nfe=32", null, null]]','[["093972c0a795559a5fc8b2881a79f2f6", "d3920bd1e9d02680c06f11243b902a52"], ["fd288980e26ca05874961bd165a2e708", "8eaf93109e709ab9cacf38f099c741f3"]]');
CREATE TABLE recipes (
    candidate TEXT PRIMARY KEY, system TEXT NOT NULL, cloner TEXT NOT NULL, address TEXT NOT NULL,
    settings TEXT NOT NULL, seeds INTEGER NOT NULL, withheld INTEGER NOT NULL,
    command_digest TEXT NOT NULL, reference_digest TEXT NOT NULL);
INSERT INTO "recipes" VALUES('fish','fish','fish','http://localhost:8080','{"top_k": "1", "reference": "mine"}',1,0,'','68b912e69c8b84fe264fbedba938d7cb');
CREATE TABLE sittings (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, listener TEXT NOT NULL, kind TEXT NOT NULL,
    question TEXT, candidates TEXT NOT NULL, plan TEXT NOT NULL);
INSERT INTO "sittings" VALUES(1,'2027-01-04T15:45:06+00:00','Ann','preference','voice','["quagga", "zebra/nfe=32"]','[["s4", "zebra/nfe=32", "quagga", null, null], ["s1", "quagga", "zebra/nfe=32", null, null]]');
CREATE TABLE thresholds (axis TEXT PRIMARY KEY, value REAL NOT NULL);
INSERT INTO "thresholds" VALUES('voice',0.65);
CREATE TABLE votes (
    sitting INTEGER NOT NULL REFERENCES sittings, trial INTEGER NOT NULL, at TEXT NOT NULL,
    choice TEXT NOT NULL, audio_a TEXT NOT NULL, audio_b TEXT NOT NULL,
    PRIMARY KEY (sitting, trial));
INSERT INTO "votes" VALUES(1,0,'2027-01-04T15:45:06+00:00','a','093972c0a795559a5fc8b2881a79f2f6','d3920bd1e9d02680c06f11243b902a52');
INSERT INTO "votes" VALUES(1,1,'2027-01-04T15:45:06+00:00','b','fd288980e26ca05874961bd165a2e708','8eaf93109e709ab9cacf38f099c741f3');
COMMIT;
PRAGMA user_version = 2;
