"""What is done with players and tables: matches, tournaments, exploitability, exports, reviews and the audit."""
