"""The equilibrium as a probability table: its first move, its average over whole games, or all of it."""
