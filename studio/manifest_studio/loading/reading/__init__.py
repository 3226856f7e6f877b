"""One table as an agency wrote it, read as figures or as metadata. Nothing here writes."""
