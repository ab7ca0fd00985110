"""Zero-sum matrix games, each solved with a proof. Nothing here knows Goofspiel."""
