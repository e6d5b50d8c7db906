"""The most that voicecheck takes. Each is far above what a study needs."""

CLIP_SECONDS = 300
FILE_BYTES = 256 * 2**20
CLIPS_IN_STUDY = 20_000
SENTENCES = 5_000
SENTENCE_CHARACTERS = 1_500
TABLE_BYTES = 16 * 2**20
UNPACKED_ZIP_BYTES = 4 * 2**30
CACHE_BYTES = 512 * 2**20
