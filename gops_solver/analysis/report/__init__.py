"""A page about one player: how it does, what it bids, and why it loses."""
