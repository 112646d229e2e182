"""A panel's files as one zip, laid out as the command on the Report page expects them."""

import io
import zipfile
from collections.abc import Sequence

from judgecheck_core.readers.formats.sources import Source


def bundle(sources: Sequence[Source]) -> bytes:
    """Of two files with one name, the later is kept."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {source.name: source.data for source in sources}.items():
            # An uploaded name must not lead out of the folder that it is unpacked in.
            archive.writestr("/".join(p for p in name.split("/") if p not in ("", ".", "..")), data)
    return buffer.getvalue()
