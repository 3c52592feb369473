"""What tools leave in a bot's folder. It is not copied or unpacked, and is no resubmission."""

import re

_NAMES = (
    r"\.git|\.hg|\.svn|\.idea|\.vscode|\.vs|\.gradle|\.venv|\.tox|\.history|\.ipynb_checkpoints",
    r"__pycache__|\.(mypy|pytest|ruff)_cache|conda-meta|[Ll]ib(64)?/(python[\d.t]+/)?site-packages",
    r"CMakeFiles|CMakeCache\.txt|cmake-build-[^/]+",
    r"target/(debug|release)/(deps|incremental|build|\.fingerprint)",
    r"__MACOSX|\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini|[^/]*Zone\.Identifier|~\$[^/]*",
)
_LITTER = re.compile(rf"(^|/)({'|'.join(_NAMES)})(/|$)")


def is_litter(path: str) -> bool:
    """`path` is relative, with slashes. What lies within litter is litter too."""
    return _LITTER.search(path) is not None
