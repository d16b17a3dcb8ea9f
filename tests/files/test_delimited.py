import bz2
import gzip
import lzma
import zipfile

import numpy as np
import pytest

from oddsmith.errors import InputError
from oddsmith.files.delimited import read_delimited

CONTENT = b"id,gift,note\n007,12.5,a\n7, ,b\nNA,.,\x00\n"


def read(tmp_path, content, columns=("id", "gift"), name="donors.csv"):
    (tmp_path / name).write_bytes(content)
    return read_delimited(tmp_path / name, columns)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", CONTENT),
        ("windows.csv", b"\xef\xbb\xbf" + CONTENT.replace(b"\n", b"\r\n")),
        ("unended.csv", CONTENT.rstrip(b"\n")),
        ("packed.csv.gz", gzip.compress(CONTENT, mtime=0)),
        ("packed.csv.bz2", bz2.compress(CONTENT)),
        ("PACKED.CSV.XZ", lzma.compress(CONTENT)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ids_stay_as_typed_and_blanks_are_missing(tmp_path, name, content):
    table = read(tmp_path, content, name=name)
    assert table.cells["id"].tolist() == ["007", "7", "NA"]
    np.testing.assert_array_equal(table.numbers("gift"), [12.5, np.nan, np.nan])
    assert table.width == 3


def test_a_zip_is_read_whatever_its_member_is_called(tmp_path):
    with zipfile.ZipFile(tmp_path / "donors.zip", "w") as archive:
        archive.writestr("Folder/DONORS.TXT", CONTENT)
        archive.writestr("__MACOSX/._DONORS.TXT", b"\0")
    assert len(read_delimited(tmp_path / "donors.zip", ["id"]).cells) == 3


@pytest.mark.parametrize("cell", ['"12,50 or 15"', "inf", "nan", "NA", "$5"])
def test_a_cell_that_is_no_number_is_named(tmp_path, cell):
    table = read(tmp_path, f"id,gift\n1,5\n2,{cell}\n".encode())
    with pytest.raises(InputError, match=r'donors.csv, row 3: column "gift" holds .* not a number'):
        table.numbers("gift")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "no header"),
        ("a.csv", b"id,gift\n", "at least one row"),
        ("a.csv", b"<!DOCTYPE html>\n<html>", "web page"),
        ("a.csv", b"id,Gifts\n1,2\n", 'no column "gift". Did you mean "Gifts"'),
        ("a.csv", b"id,gift,gift\n1,2,3\n", "more than one column"),
        ("a.csv", b"id,gift\n1,2\n3\n", "row 3: 1 cells, but the header has 2"),
        ("a.csv", b"id,gift\n\xe9,2\n", "UTF-8"),
        ("a.csv.gz", gzip.compress(CONTENT, mtime=0)[:-12], "whole copy"),
        ("a.csv.xz", lzma.compress(CONTENT)[:-30], "whole copy"),
        ("a.zip", CONTENT, "whole copy"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name=name)
