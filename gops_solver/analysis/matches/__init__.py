"""Matches and tournaments: many games between the same players, and what they show."""
