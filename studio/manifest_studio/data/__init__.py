"""Changing a project's data, in a folder or in the workspace, and its design along with it."""
