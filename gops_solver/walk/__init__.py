"""The forward walk over the positions that two sides can reach, and the best response that is built on it."""
