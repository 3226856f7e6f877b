"""The manifest: its model, its files, its binding and the tool list made from it."""
