"""The rule book: cards, rules, positions, scoring and the course of a game, singly and in arrays."""
