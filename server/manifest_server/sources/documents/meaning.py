"""Searches by meaning, where the `embeddings` extra is installed."""

import hashlib
import logging
import os
import sqlite3
import textwrap
import threading
from contextlib import closing, suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

from manifest_server.sources.documents.index import Scores
from manifest_server.sources.index_cache import cache_folder

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
VARIABLE = "MANIFEST_SERVER_EMBEDDINGS"

_PASSAGE_CHARACTERS = 400  # the default model reads 128 tokens, headings included
_BATCH = 64
_LEAST_LIKENESS = 0.3
"""Some section is always the nearest, even to nonsense."""

_log = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()  # a model's tokenizer cannot be shared between threads


def chosen_model() -> str | None:
    """Returns a hub name or a folder, or None where the search goes by keywords alone."""
    name = os.environ.get(VARIABLE, "").strip() or DEFAULT_MODEL
    return None if name.lower() == "none" or not find_spec("sentence_transformers") else name


class SemanticIndex:
    """Embeds passages in the background, since that takes minutes and keywords need not wait."""

    def __init__(self, model: str, sections: list[tuple[int, str, str]]) -> None:
        self.model = model
        self.failure = ""
        self._passages = [
            (section, f"{headings}. {passage}")
            for section, headings, prose in sections
            for passage in textwrap.wrap(prose, _PASSAGE_CHARACTERS) or [""]
        ]
        self._vectors: Any = None
        self._preparing = threading.Thread(target=self._prepare, daemon=True)
        self._preparing.start()

    def is_ready(self, wait_seconds: float | None = 0) -> bool:
        self._preparing.join(wait_seconds)
        return self._vectors is not None

    def matches(self, query: str, most: int) -> Scores:
        with _one_at_a_time:
            asked = _load_model(self.model).encode_query(query, **_ENCODING)
        likeness, best = self._vectors @ asked, dict[int, float]()
        for position in (-likeness).argsort(kind="stable"):
            if len(best) == most or likeness[position] < _LEAST_LIKENESS:
                break
            best.setdefault(self._passages[position][0], float(likeness[position]))
        return best

    def _prepare(self) -> None:
        try:
            self._vectors = _vectors(self.model, [text for _, text in self._passages])
        except Exception as error:  # whatever a hub, a folder or a model can do wrong
            self.failure = str(error).strip().partition("\n")[0] or type(error).__name__
            _log.error("The model %s cannot be used: %s", self.model, self.failure)


_ENCODING = {"normalize_embeddings": True, "show_progress_bar": False}


@cache
def _load_model(model: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model, device="cpu")


def _vectors(model: str, texts: list[str]) -> Any:
    """Returns a vector for each text. They are cached, so a change costs only its own texts."""
    import numpy

    with _one_at_a_time:
        encoder = _load_model(model)
        # Another model under the same name gives this text another vector.
        identity = model.encode() + encoder.encode_document("a", **_ENCODING).round(2).tobytes()
    keys = {text: hashlib.sha256(identity + text.encode()).digest() for text in texts}
    with closing(_open_store()) as store:
        select = "SELECT vector FROM vectors WHERE key = ?"
        rows = ((text, store.execute(select, (key,)).fetchone()) for text, key in keys.items())
        known = {text: row[0] for text, row in rows if row}
        missing = sorted(keys.keys() - known.keys(), key=len)
        for batch in (missing[start : start + _BATCH] for start in range(0, len(missing), _BATCH)):
            with _one_at_a_time:
                vectors = encoder.encode_document(batch, **_ENCODING).astype("float32")
            known |= {text: vector.tobytes() for text, vector in zip(batch, vectors, strict=True)}
            with suppress(sqlite3.OperationalError), store:
                new = ((keys[text], known[text]) for text in batch)
                store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", new)
    return numpy.frombuffer(b"".join(map(known.__getitem__, texts)), "float32").reshape(
        len(texts), -1
    )


def _open_store() -> sqlite3.Connection:
    create = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)"
    try:
        store = sqlite3.connect(cache_folder() / "vectors.db")
        store.execute(create)
    except (OSError, sqlite3.Error):  # as in a read-only container
        store = sqlite3.connect(":memory:")
        store.execute(create)
    return store
