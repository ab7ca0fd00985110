"""Per-prize tables: for each prize, a weight for each bid."""
