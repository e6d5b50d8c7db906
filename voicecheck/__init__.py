"""Is this voice clone good enough, before you pay for training?"""
