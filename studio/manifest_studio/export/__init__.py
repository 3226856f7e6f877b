"""What leaves the studio: the manifest alone, or a server that runs."""
