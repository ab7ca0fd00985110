"""The game with hidden bids: its tree of information sets, the best reply on it, and its solver."""
