"""The rule book: cards, rules, positions and the course of a game. Plain Python."""
