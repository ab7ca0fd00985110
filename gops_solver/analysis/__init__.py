"""What is done with players and tables. Each command has a folder, whose `__init__.py` holds its public function.

The modules beside those folders are shared, but for `exact_match`, which is `gops match --exact`.
"""
