"""Clips, and the devices that record and play them."""
