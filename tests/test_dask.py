import gzip
import shutil
from dataclasses import dataclass
from typing import Any

import dask.bag
import pytest

from shapeshift import SerializationError
from shapeshift.dask import read_documents, write_documents
from shapeshift.json import JsonSerializer

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")


@dataclass
class Row:
    row_id: int
    text: str


ROWS = [Row(number, "é\n" * (number % 7)) for number in range(60)]


def ndjson(rows, serializer=None):
    return b"".join((serializer or JsonSerializer()).serialize(row) + b"\r\n" for row in rows)


def test_on_a_cluster_of_processes(tmp_path):
    distributed = pytest.importorskip("distributed")
    camel = JsonSerializer(naming="camel")
    (tmp_path / "in.ndjson").write_bytes(ndjson(ROWS, camel))
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options, local_directory=tmp_path) as cluster, distributed.Client(cluster):
        bag = read_documents(tmp_path / "in.ndjson", Row, serializer=camel, blocksize=500)
        assert bag.npartitions > 3
        even = bag.filter(lambda row: row.row_id % 2 == 0)
        assert len(write_documents(even, f"{tmp_path}/out-*.msgpack", Row)) == bag.npartitions
        assert read_documents(f"{tmp_path}/out-*.msgpack", Row).compute() == ROWS[::2]
        for start in (0, 30):
            camel.write_file(tmp_path / f"page-{start}.json.gz", {"rows": ROWS[start : start + 30]})
        assert read_documents(f"{tmp_path}/page-*", Row, path="$.rows[*]", serializer=camel).compute() == ROWS


def test_a_path_applies_to_each_document(tmp_path):
    (tmp_path / "rows.ndjson").write_bytes(ndjson({"page": ROWS[start : start + 3]} for start in range(0, 60, 3)))
    bag = read_documents(tmp_path / "rows.ndjson", int, path="$.page[*].row_id", blocksize=400)
    assert (bag.npartitions > 3, bag.compute(scheduler="sync")) == (True, list(range(60)))
    first = read_documents(tmp_path / "rows.ndjson", Row, path="$.page[0]")
    assert first.compute(scheduler="sync") == ROWS[::3]
    with pytest.raises(SerializationError, match=r"rows\.ndjson.*\$\.pages"):
        read_documents(tmp_path / "rows.ndjson", path="$.pages[*]").compute(scheduler="sync")
    with pytest.raises(ValueError, match="page"):
        read_documents(tmp_path / "rows.ndjson", path="$.page[")


@pytest.mark.parametrize("blocksize", [1, 24, 25, 26, 100, None])
def test_every_line_is_read_once_wherever_the_blocks_end(tmp_path, blocksize):
    (tmp_path / "rows.jsonl").write_bytes(b"\xef\xbb\xbf" + ndjson(ROWS[:5]).rstrip())
    assert read_documents(tmp_path / "rows.jsonl", Row, blocksize=blocksize).compute(scheduler="threads") == ROWS[:5]


def test_files_that_cannot_be_split(tmp_path):
    write_documents(dask.bag.from_sequence(ROWS, npartitions=1), [tmp_path / "rows.ndjson.gz"], compute=False)[
        0
    ].compute()
    assert gzip.decompress((tmp_path / "rows.ndjson.gz").read_bytes()).count(b"\n") == len(ROWS)
    (tmp_path / "wide.ndjson").write_bytes(ndjson(ROWS).decode().encode("utf-16"))
    bag = read_documents([tmp_path / "rows.ndjson.gz", tmp_path / "wide.ndjson"], Row, blocksize=50)
    assert (bag.npartitions, bag.compute(scheduler="sync")) == (2, ROWS * 2)


def test_an_error_names_the_file_and_the_offset_in_it(tmp_path):
    (tmp_path / "rows.ndjson").write_bytes(ndjson(ROWS) + b"null\n")
    with pytest.raises(SerializationError, match=rf"rows\.ndjson: .* \(offset {len(ndjson(ROWS))}\)"):
        read_documents(tmp_path / "rows.ndjson", Row, blocksize=300).compute(scheduler="sync")
    with pytest.raises(FileNotFoundError):
        read_documents(f"{tmp_path}/*.msgpack")


@pytest.mark.parametrize("name", ["rows.json", "rows.jsonl"])
def test_only_a_file_with_one_document_on_each_line_is_split(tmp_path, name):
    for data, is_split in (
        (b"null\n" + ndjson(ROWS, JsonSerializer(indent=2)), False),
        (b"null\n" + ndjson(ROWS), True),
    ):
        (tmp_path / name).write_bytes(data)
        bag = read_documents(tmp_path / name, Row | None, blocksize=500)
        assert (bag.npartitions > 1, bag.compute(scheduler="sync")) == (is_split, [None, *ROWS])


@pytest.mark.parametrize("partitions", [1, 3])
@pytest.mark.parametrize(("name", "options"), [("one.jsonl", {"compression": "gzip"}), ("one.jsonl.gz", {})])
def test_a_plain_path_is_one_file(tmp_path, partitions, name, options):
    with dask.config.set(scheduler="sync"):
        paths = write_documents(dask.bag.from_sequence(ROWS, npartitions=partitions), tmp_path / name, **options)
        assert paths == [(tmp_path / name).as_posix()]
        assert gzip.decompress((tmp_path / name).read_bytes()).count(b"\n") == len(ROWS)
        assert read_documents(tmp_path / name, Row, blocksize=50, **options).compute() == ROWS


def test_an_option_is_used_or_refused(tmp_path):
    bag = dask.bag.from_sequence(ROWS, npartitions=1)
    for call in (lambda **options: write_documents(bag, **options), read_documents):
        with pytest.raises(TypeError, match="typo"):
            call(urlpath=tmp_path / "rows.jsonl", typo=1)
    with pytest.raises(ValueError, match="no brotli compression"):
        write_documents(bag, tmp_path / "rows.jsonl.br", serializer=JsonSerializer())
    assert not list(tmp_path.iterdir())
    (tmp_path / "rows.jsonl").write_bytes(ndjson(ROWS))
    archive = shutil.make_archive(tmp_path / "rows", "zip", tmp_path, "rows.jsonl")
    bag = read_documents("zip://rows.jsonl", Row, storage_options={"fo": archive})
    assert bag.compute(scheduler="sync") == ROWS


def test_a_table_has_the_same_types_in_every_partition(tmp_path):
    pytest.importorskip("dask.dataframe")
    from shapeshift.dask import read_table

    @dataclass
    class Sparse:
        row_id: int | None
        text: str
        notes: list[Any] | None = None

    data, errors = ndjson(ROWS) + b'{"row_id": null, "text": ""}\n{"row_id": "a"}\n', []
    (tmp_path / "in.ndjson").write_bytes(data)
    frame = read_table(tmp_path / "in.ndjson", Sparse, blocksize=500, on_error=lambda error, _: errors.append(error))
    rows = frame.compute(scheduler="sync")
    assert frame.npartitions > 3
    assert list(rows.dtypes) == list(frame.dtypes)
    assert (str(rows.row_id.dtype), rows.row_id.sum(), len(rows)) == ("int64[pyarrow]", sum(range(60)), 61)
    assert [error.offset for error in errors] == [data.rindex(b"{")]
