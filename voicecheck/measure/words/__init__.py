"""The check of the words: does the clip say its text?"""
