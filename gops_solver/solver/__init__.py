"""Backward induction over matchups and stakes, one shard at a time."""
