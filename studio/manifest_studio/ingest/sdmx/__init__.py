"""The structures of an SDMX service, read and entered in the catalog."""

__all__ = ["dataflows", "structures"]
