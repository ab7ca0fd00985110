"""The page end to end. It is a package so that its tests share one browser, which closes after them."""
