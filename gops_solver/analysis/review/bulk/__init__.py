"""Reviewing every game of a file, with a summary for each player."""
