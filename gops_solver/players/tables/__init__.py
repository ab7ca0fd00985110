"""Probability tables as players, and their file formats. Nothing here needs a solved table or NumPy."""

from gops_solver.players.tables.builtin import hunneyman
from gops_solver.players.tables.loading import MAX_TABLE_BYTES, load_table, parse_table
from gops_solver.players.tables.prize_table import PrizeTable

__all__ = ["MAX_TABLE_BYTES", "PrizeTable", "hunneyman", "load_table", "parse_table"]
