"""The page in the browser, and the server behind it. Thin: parse, call, show."""
