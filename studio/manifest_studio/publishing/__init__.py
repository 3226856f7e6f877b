"""From an approved draft to a branch of the office's repository, and back."""
