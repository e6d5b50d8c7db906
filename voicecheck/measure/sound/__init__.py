"""The check of the sound: is there speech, and is it usable?"""
