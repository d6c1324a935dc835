"""The two files that a corrected table is made from, and whether it has kept up with them."""

from pathlib import Path

from rtfront.edges.tables.atomic import checksum
from rtfront.edges.tables.record import Outdated, Record
from rtfront.errors import InputError


def corrected_path(table: Path) -> Path:
    return table.with_name(f"{table.stem}.reviewed.csv")


def decisions_path(table: Path) -> Path:
    return table.with_name(f"{table.stem}.decisions.jsonl")


def source_of(table: Path, record: Record) -> Path | None:
    """Of a corrected table. It goes by the name, since a study may be renamed."""
    suffix = Path(record.setting("table") or table).suffix
    source = table.with_name(table.stem.removesuffix(".reviewed") + suffix)
    return source if corrected_path(source) == table and source.is_file() else None


def made_from(table: Path, decisions: bytes) -> dict[str, object]:
    """For the corrected table's record."""
    return {"table": table.name, "sha256": checksum(table), "lines": decisions.count(b"\n")}


def check_is_current(table: Path, record: Record) -> None:
    """A corrected table that the user has edited or renamed is their own, and passes."""
    known = record.steps[-1].settings if record.steps else {}
    source = source_of(table, record)
    if not source or "lines" not in known or isinstance(record, Outdated):
        return
    log = decisions_path(source)
    now = made_from(source, log.read_bytes() if log.is_file() else b"")
    if now["sha256"] != known["sha256"] or (log.is_file() and now["lines"] != known["lines"]):
        raise InputError(
            f"{table} was made before {source} or its decisions changed. Renew it with "
            f"`rtfront review {source} --apply`, or rename it to use it as it is."
        )
