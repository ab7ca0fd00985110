"""Matches: many games between the same two or three players, and what they show."""
