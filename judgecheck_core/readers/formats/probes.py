"""The probes.json that `judgecheck probe` leaves in a panel folder."""

from typing import Any

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.results import Interval, Probe
from judgecheck_core.readers.formats.documents import Document
from judgecheck_core.readers.formats.tables import text

PROBES_VERSION = 1


def read_probes(document: Document) -> dict[str, dict[str, Probe]]:
    try:
        if document.content["schemaVersion"] != PROBES_VERSION:
            raise InputError(f"{document.file} comes from a newer judgecheck. Upgrade to read it.")
        return {
            text(judge): {text(name): _probe(probe) for name, probe in probes.items()}
            for judge, probes in document.content["probes"].items()
        }
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        raise InputError(f"{document.file} is not as judgecheck probe writes it.") from error


def _probe(saved: dict[str, Any]) -> Probe:
    excess, gain = (_interval(saved[key]) if key in saved else None for key in ("excess", "gain"))
    found = bool(saved["found"]) if "found" in saved else None
    return Probe(_interval(saved["changed"]), excess, gain, found)


def _interval(saved: dict[str, Any]) -> Interval:
    point, low, high = (
        None if saved[k] is None else float(saved[k]) for k in ("point", "low", "high")
    )
    return Interval(point, low, high, int(saved["n"]), reason=text(saved.get("reason")) or None)
