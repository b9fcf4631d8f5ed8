"""Tools that train the weights that ship, and the data that they learn from."""
