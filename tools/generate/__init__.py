"""Tools that write committed files: pictures, pages, the demo track and the filter banks."""
