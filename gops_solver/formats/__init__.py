"""The files that users give and get: probability tables and records of games. Nothing here needs NumPy."""
