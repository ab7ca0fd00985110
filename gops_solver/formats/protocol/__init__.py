"""The protocol between `gops` and programs in any language: one line asks for a bid, and one line answers."""
