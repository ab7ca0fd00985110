"""The best response to a known player: exact where the walk can be afforded, and otherwise a good reply."""
