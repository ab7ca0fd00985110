"""Files of played games. docs/record-format.md describes them."""
