"""Matches, tournaments, best responses, reviews and audits."""
