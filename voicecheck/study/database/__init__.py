"""study.db: what cannot be worked out again from the audio. All SQL is in this package."""
