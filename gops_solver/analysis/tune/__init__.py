"""Tuning a per-prize table: against the reply that gains most from it, or against named players."""
