"""What the pages share: the open study, the worker and playback."""
