"""A zip to download."""

import io
import zipfile
from collections.abc import Mapping

from starlette.responses import Response


def zip_response(files: Mapping[str, str | bytes], file_name: str) -> Response:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, contents in files.items():
            archive.writestr(path, contents)
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return Response(content.getvalue(), headers=headers, media_type="application/zip")
