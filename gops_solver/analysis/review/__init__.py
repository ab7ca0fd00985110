"""A played game, round by round against the equilibrium: what each bid cost, and what was luck."""
