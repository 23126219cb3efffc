"""Aligns and scores whole corpora on Ray. It needs `pip install 'saidwhen[ray]'`.

    import saidwhen.ray
    run = saidwhen.ray.align("corpus/", "timed/", to="TextGrid")
    run = saidwhen.ray.score("references/", "hypotheses/", output="scores/")

Workers read and write files themselves, so every node must see them at the same paths.
"""

try:
    import ray.data  # noqa: F401
except ImportError as error:
    raise ImportError("saidwhen.ray needs Ray: pip install 'saidwhen[ray]'") from error

from ._align import AlignRun, align
from ._cluster import connect
from ._score import ScoreRun, score

__all__ = ["AlignRun", "ScoreRun", "align", "connect", "score"]
