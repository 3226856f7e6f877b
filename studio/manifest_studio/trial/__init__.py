"""Measuring which tool an assistant picks for each question."""
