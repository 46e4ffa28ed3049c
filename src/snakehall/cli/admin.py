from typing import Annotated

from typer import Argument

from .options import DEFAULT_DATA, DataOption


def admin(
    address: Annotated[
        str | None, Argument(help="Default: the server that last used --data.")
    ] = None,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Print the link to the host's controls. Keep it off the projector."""
    from ..client.address import read_address
    from ..mistakes import MistakeError
    from ..storage.folder import ADDRESS_FILE, admin_link, known_token

    token = known_token(data)
    if not token:
        raise MistakeError(
            f"There is no token in {data}. Run this where the server runs, give its --data, or "
            "set SNAKEHALL_ADMIN_TOKEN."
        )
    last_address = data / ADDRESS_FILE
    if address is None and last_address.exists():
        url = last_address.read_text()
    else:
        url = read_address(address or "localhost").url("http")
    print(admin_link(url, token))
