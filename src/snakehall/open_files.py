"""Every socket is an open file, and the usual limit on those is far too low."""

import sys
from contextlib import suppress


def raise_limit(needed: int) -> int:
    """Raises the limit as far as it may go. Returns it, or `needed` if that is enough."""
    if sys.platform == "win32":
        return needed
    import resource

    limit, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, yet refuses more than its kernel's.
    for wanted in hard, needed, 10_240:
        if limit != resource.RLIM_INFINITY and wanted > limit:
            with suppress(ValueError, OSError, OverflowError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                limit = wanted
    return needed if limit == resource.RLIM_INFINITY else min(limit, needed)
