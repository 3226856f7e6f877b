"""Tools that an office already has in another format, as a design."""
