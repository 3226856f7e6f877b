"""Holds the limits of the clients that get a tool list. docs/preview.md gives the evidence."""

import re

MOST_NAME_CHARACTERS = 64  # OpenAI
VS_CODE_NAME_CHARACTERS = 46  # 64, less a prefix of up to 18
CURSOR_COMBINED_CHARACTERS = 59  # the server's name and the tool's together
SAFE_DESCRIPTION_CHARACTERS = 1024  # OpenAI has refused longer ones
CLAUDE_CODE_CUT = 2048  # descriptions and the server's instructions

ANTHROPIC_INPUT_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
GEMINI_INPUT_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")
REFUSED_AT_THE_ROOT = ("oneOf", "anyOf", "allOf", "enum", "not")
