"""Everything that can bid: heuristics, probability tables, the equilibrium and users' bots."""
