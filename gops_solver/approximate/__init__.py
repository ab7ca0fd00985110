"""The shipped approximation of the 13-card games. Nothing uses it unless it is asked for."""
