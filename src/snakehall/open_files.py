"""Every socket is an open file, and the usual limit on those is far too low."""

import sys
from contextlib import suppress

_MACOS_OPEN_MAX = 10_240


def raise_limit(needed: int) -> int:
    """Raise the limit as far as it may go, and return how many of the `needed` files it allows."""
    if sys.platform == "win32":
        return needed
    import resource

    limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, yet refuses more than its kernel's.
    for wanted in hard_limit, needed, _MACOS_OPEN_MAX:
        if limit != resource.RLIM_INFINITY and wanted > limit:
            with suppress(ValueError, OSError, OverflowError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard_limit))
                limit = wanted
    if limit == resource.RLIM_INFINITY:
        return needed
    return min(limit, needed)
