"""Listeners who are elsewhere: a page to send them, and the answers that they send back."""
