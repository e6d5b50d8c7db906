"""Running a cloner: to make candidates for a study, and audio for an app."""
