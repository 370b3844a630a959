"""The certificate format: versioned JSON, data only. docs/certificates.md specifies it."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from verify.kernel import limits
from verify.kernel.errors import LimitError, Rejected

FORMAT = 1
IDENTIFIER = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """What is asserted of the one claim in `source`, and the evidence for each obligation that entails."""

    id: str
    verdict: str
    source: str
    range: dict[str, str] = field(default_factory=dict)  # parameter to its finite set of values, in order
    values: dict[str, str] = field(default_factory=dict)  # the instance, or the counterexample
    best: str = ""
    attained: bool = False
    axioms: list[str] = field(default_factory=list)  # those that its own steps use
    lemmas: list[str] = field(default_factory=list)
    trusted_routines: list[str] = field(default_factory=list)
    evidence: dict[str, Any] = field(default_factory=dict)
    bundle: list["Certificate"] = field(default_factory=list)  # certificates of lemmas, if it carries them


_FIELD_TYPES = {name: type(value) for name, value in vars(Certificate(id="", verdict="", source="")).items()}


def _from_document(document: object, outermost: bool = True) -> Certificate:
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise Rejected("not a certificate: it has no format version")
    if document["format"] != FORMAT:
        raise Rejected(f"format {document['format']} is not one that this version reads")
    entries = {key: value for key, value in document.items() if key != "format"}
    for key, value in entries.items():
        if type(value) is not _FIELD_TYPES.get(key):
            raise Rejected(f"the field {key!r:.40} is unknown or has the wrong type")
        members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
        if key not in ("evidence", "bundle") and not all(isinstance(member, str) for member in members):
            raise Rejected(f"the field {key!r} must hold strings")
    if not {"id", "verdict", "source"} <= set(entries) or ("bundle" in entries and not outermost):
        raise Rejected("a certificate needs an id, a verdict and a source, and bundles do not nest")
    entries["bundle"] = [_from_document(inner, outermost=False) for inner in entries.get("bundle", [])]
    certificate = Certificate(**entries)
    if not all(
        len(name) <= 200 and IDENTIFIER.fullmatch(name) for name in [certificate.id, *certificate.lemmas]
    ):
        raise Rejected("an id must be names joined by dots")
    return certificate


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(entries := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return entries


def _no_float(text: str) -> NoReturn:
    raise ValueError(f"{text:.20} is not an exact number")


def loads(text: str | bytes) -> Certificate:
    try:
        document = json.loads(
            text, object_pairs_hook=_object, parse_float=_no_float, parse_constant=_no_float
        )
    except ValueError as error:
        raise Rejected(f"not valid JSON: {error}") from None
    except RecursionError:
        raise LimitError("past the limit on nesting") from None
    return _from_document(document)


def load(path: Path) -> Certificate:
    if not path.is_file():
        raise Rejected("no such certificate")
    if path.stat().st_size > limits.FILE_BYTES:
        raise LimitError(f"past the limit of {limits.FILE_BYTES} bytes")
    return loads(path.read_bytes())
