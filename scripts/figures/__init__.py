"""Measure the figures that the manual quotes, and write them into it."""
