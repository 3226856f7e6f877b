"""Makes requests to other people's services, with allowed hosts, secrets, retries and limits."""

__all__ = ["hosts", "http_client", "web"]
