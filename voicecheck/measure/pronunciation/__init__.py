"""The pronunciation axis: how native is the accent?"""
