"""Shows the tool list as each model's API takes it."""

__all__ = ["apis", "tokens"]
