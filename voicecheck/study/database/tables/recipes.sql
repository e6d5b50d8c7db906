CREATE TABLE IF NOT EXISTS recipes (
    candidate TEXT PRIMARY KEY, system TEXT NOT NULL, cloner TEXT NOT NULL, address TEXT NOT NULL,
    settings TEXT NOT NULL, seeds INTEGER NOT NULL, withheld INTEGER NOT NULL,
    command_digest TEXT NOT NULL, reference_digest TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS generated_clips (
    candidate TEXT NOT NULL, file TEXT NOT NULL, digest TEXT NOT NULL, text TEXT NOT NULL,
    inputs TEXT NOT NULL, PRIMARY KEY (candidate, file, digest));
