"""Figures and their descriptions, merged into the tidy tables of a project."""
