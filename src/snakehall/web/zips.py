"""A zip to download."""

import io
import zipfile
from collections.abc import Mapping

from starlette.responses import Response


def zip_response(texts_by_path: Mapping[str, str], file_name: str) -> Response:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, text in texts_by_path.items():
            archive.writestr(path, text)
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return Response(content.getvalue(), headers=headers, media_type="application/zip")
