"""The game with hidden bids for its users: answers, grades and exports, built on `hidden/`."""
