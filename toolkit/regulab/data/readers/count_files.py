"""A count file per sample, from HTSeq, STAR, salmon, kallisto or RSEM, in a folder or archive."""

import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from regulab.data.phrases import counted, some
from regulab.data.readers.gene_names import without_empty_rows
from regulab.data.readers.limits import MAX_BYTES, MIN_TIMES, check_shape, refuse_above
from regulab.data.readers.sample_names import short_names
from regulab.data.readers.samples import find_design
from regulab.data.readers.sources import Source, read_bytes, text_table, unpack
from regulab.data.readers.table import Table
from regulab.data.readers.tidying import Measurements
from regulab.runtime import InputError

_OF_TOOLS = ("quant.genes.sf", "quant.sf", "abundance.tsv", "ReadsPerGene.out.tab", "genes.results")
_NOT_COUNTS = re.compile(
    r"(^|/)(\.[^/.]|readme)|\.(summary|log|out|md|json|pdf|html|xlsx|h5|bam|bai|sh)$", re.I
)


def holds_count_files(path: Path) -> bool:
    """Whether a path is a folder or is named like an archive."""
    return path.is_dir() or path.name.lower().endswith((".tar", ".tar.gz", ".tgz", ".zip"))


def _files(path: Path) -> dict[str, Callable[[], bytes]]:
    """A way to read each file, by name. Nothing is extracted to disk."""
    if path.is_dir():
        found = sorted(file for depth in range(4) for file in path.glob("*/" * depth + "*"))
        return {
            f.relative_to(path).as_posix(): partial(read_bytes, f) for f in found if f.is_file()
        }
    data = io.BytesIO(read_bytes(path))
    if path.suffix.lower() == ".zip":
        archive = zipfile.ZipFile(data)
        refuse_above(
            MAX_BYTES, sum(part.file_size for part in archive.filelist), "bytes", path.name
        )
        return {p.filename: partial(archive.read, p) for p in archive.filelist if not p.is_dir()}
    tar = tarfile.open(fileobj=data, mode="r:")  # noqa: SIM115 - it is in memory
    members = {m.name: tar.extractfile(m) for m in tar if m.isfile() and not m.issparse()}
    return {name: content.read for name, content in members.items() if content}


def _count_files(names: list[str]) -> list[str]:
    """The files that a known tool counts into, or else the topmost that are enough for a series."""
    names = [name for name in names if not _NOT_COUNTS.search(name)]
    kinds = [[n for n in names if n.removesuffix(".gz").endswith(end)] for end in _OF_TOOLS]
    kinds += [[name for name in names if name.count("/") == depth] for depth in range(6)]
    return next((kind for kind in kinds if len(kind) >= MIN_TIMES), names)


def _counts(table: Table) -> tuple[Table, int]:
    """One sample's table, and its column of counts."""
    if table.parse(table.header[-1]) is not None:
        table = table.headless()
    if "N_unmapped" in table.text(0)[:1] and len(table.header) == 4:
        table = replace(
            table, header=("gene", "counts (unstranded)", "first strand", "second strand")
        )
    table = without_empty_rows(table)
    others = (at for at in range(1, len(table.header)) if table.roles[at] != "annotation")
    columns = table.columns("count") or [at for at in others if table.is_numeric(at)]
    if len(columns) != 1:
        raise InputError(
            f"{table.source} has {counted(len(columns), 'column')} of numbers. In a folder or "
            "archive, each file is one sample, with a column of genes and one of counts."
        )
    return table, columns[0]


def read_count_files(path: Path, sheet: Source | None) -> Measurements:
    """Join the files. Their names or folders, or the sample sheet, give the design."""
    columns: dict[str, np.ndarray] = {}
    try:
        files = _files(path)
        for name in _count_files(list(files)):
            if (table := text_table(unpack(files[name](), name), name, ".")).columns("time"):
                continue  # a sample sheet
            last, column = _counts(table)
            counts = pd.Series(last.numbers([column])[:, 0], pd.Index(last.text(0), dtype=object))
            if not columns:
                genes = counts.index
            elif not counts.index.equals(genes):
                odd = genes.symmetric_difference(counts.index)
                if len(odd) or len(counts) != len(genes):
                    raise InputError(
                        f"{name} and {min(columns)} do not list the same genes ({some(odd)}). "
                        "Check that neither is cut short, and count both against one annotation."
                    )
                counts = counts.groupby(level=0).sum().reindex(genes).mask(genes.duplicated(), 0)
            columns[name] = counts.to_numpy()
            check_shape(len(genes), len(columns), "samples", path.name)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"{path.name} does not open as an archive. Unpack it first.") from error
    if not columns:
        raise InputError(f"{path} holds no count files.")
    design = find_design(short_names(list(columns)), path.name, sheet)
    notes = replace(last, source="each file").unused_note([0, column])
    if passed := [name for name in files if name not in columns]:
        notes += (f"Files not used: {some(passed)}.",)
    values = np.column_stack(list(columns.values()))[:, design.samples.index]
    scale = "counts" if last.roles[column] == "count" else None
    return Measurements(path.name, genes.to_numpy(object), design, values, scale=scale, notes=notes)
