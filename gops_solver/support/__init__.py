"""Plumbing that knows no Goofspiel."""
