"""The voice axis: is it me?"""
