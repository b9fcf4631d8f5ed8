"""Picture files, read as their owners see them, and views of them."""
