"""Searches the documents as they are at one moment, by keywords and by meaning together."""

from functools import lru_cache
from pathlib import Path

from manifest_server.common.values import JsonObject
from manifest_server.sources import index_cache
from manifest_server.sources.documents.index import DocumentIndex, Scores
from manifest_server.sources.documents.meaning import SemanticIndex

_CANDIDATES = 50
_SHARE_OF_MEANING = 0.5


class Library:
    """Joins the documents' index with their embeddings, if a model is installed."""

    def __init__(
        self, folder: Path, files: dict[str, Path], stamp: index_cache.Stamp, model: str | None
    ) -> None:
        self.index = DocumentIndex(folder, files, stamp)
        is_wanted = model and not self.index.is_empty
        self.meanings = _meanings(str(model), tuple(self.index.prose())) if is_wanted else None

    def search(self, query: str, most: int) -> list[JsonObject]:
        scores = self.index.matches(query, max(most, _CANDIDATES))
        if self.meanings and self.meanings.is_ready():
            scores = _fused(scores, self.meanings.matches(query, _CANDIDATES))
        best = sorted(scores, key=lambda section: (-scores[section], section))[:most]
        return [self.index.described(section, scores[section]) for section in best]


@lru_cache(maxsize=2)
def _meanings(model: str, sections: tuple[tuple[int, str, str], ...]) -> SemanticIndex:
    """Keeps the work in progress, because the studio opens the source anew for each call."""
    return SemanticIndex(model, list(sections))


def _fused(by_words: Scores, by_meaning: Scores) -> Scores:
    """Returns the mean of the two scores, after stretching those by meaning from 0 to 1."""
    low, high = min(by_meaning.values(), default=0), max(by_meaning.values(), default=0)
    stretched = {number: (score - low) / (high - low or 1) for number, score in by_meaning.items()}
    return {
        section: (1 - _SHARE_OF_MEANING) * by_words.get(section, 0)
        + _SHARE_OF_MEANING * stretched.get(section, 0)
        for section in by_words | by_meaning
    }
