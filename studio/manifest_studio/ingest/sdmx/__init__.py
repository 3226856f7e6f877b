"""Reads the structures of an SDMX service, and enters them in the catalog."""

__all__ = ["dataflows", "structures"]
