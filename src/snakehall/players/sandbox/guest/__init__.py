"""What runs inside the sandbox, beside the brain."""

from typing import Protocol

BRAIN_FOLDER = "/brain"  # where a brain finds its own files


class Outside(Protocol):
    """The functions that the guest is given. `component/world.wit` describes them."""

    def list_folder(self, path: str) -> str: ...

    def read_file(self, path: str) -> str: ...

    def sleep(self, nanoseconds: int) -> None: ...

    def tell_place(self, stack: str, printed: str) -> None: ...
