"""The brush style."""
