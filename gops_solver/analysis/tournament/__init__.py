"""Round robins between many players: playing one, its result, and saving that."""
