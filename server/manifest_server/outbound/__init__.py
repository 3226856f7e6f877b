"""Requests to other people's services: the allowed hosts, their secrets, retries and limits."""

__all__ = ["hosts", "http_client", "web"]
