"""What a desktop assistant runs: the server of this folder, over stdio."""

import sys
from pathlib import Path

from manifest_server.cli import main

sys.exit(main([str(Path(__file__).parent)]))
