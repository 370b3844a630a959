"""Write a certificate as deterministic JSON. A file is either whole or absent."""

import json
import os
from dataclasses import fields
from pathlib import Path

from verify.kernel.certificate import FORMAT, Certificate, load, loads
from verify.kernel.limits import FILE_BYTES


def _document(certificate: Certificate) -> dict[str, object]:
    entries = {field.name: getattr(certificate, field.name) for field in fields(certificate)}
    entries["bundle"] = [_document(lemma) for lemma in certificate.bundle]
    return {"format": FORMAT} | {key: value for key, value in entries.items() if value}


def dumps(certificate: Certificate) -> str:
    """One field a line, so that a diff shows which changed."""
    lines = [
        f'"{key}": {json.dumps(value, separators=(",", ":"))}'
        for key, value in _document(certificate).items()
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def load_heading(path: Path) -> Certificate:
    """What a certificate says of itself, skipping its evidence where `dumps` laid the file out."""
    if path.is_file() and path.stat().st_size <= FILE_BYTES:
        heading, _, rest = path.read_bytes().partition(b',\n"evidence": ')
        if rest.endswith(b"\n}\n") and rest.count(b"\n") == 2:
            return loads(heading + b"}")
    return load(path)


def write_whole(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        draft.write_text(text, encoding="utf-8", newline="\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(certificate: Certificate, folder: Path, stem: str = "") -> Path:
    path = folder / f"{stem or certificate.id}.json"
    write_whole(path, dumps(certificate))
    return path
