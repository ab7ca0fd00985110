"""Full tables: a mix for each position."""
