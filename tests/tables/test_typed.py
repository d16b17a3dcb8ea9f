import re
import uuid
import zipfile
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import Font

from oddsmith.errors import InputError
from oddsmith.tables.cells import as_text, as_texts
from oddsmith.tables.output import write_list, write_with
from oddsmith.tables.reading import open_table, read_columns

ODS = """<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><office:body><office:spreadsheet>
<table:table table:name="Donors"><table:table-row>{}{}</table:table-row><table:table-row>{}\
<table:table-cell office:value-type="float" office:value="12"/></table:table-row></table:table>
</office:spreadsheet></office:body></office:document-content>"""
WORD = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.append(["id", "gift"])
    book.active.append(["007", 12])
    return book


def copied(source, target):
    file = open_table(source)
    write_with(file, ((block, {}) for block in file.blocks()), target)
    return read_columns(target, file.header).cells.to_dict("list")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006",
            rb"purl.oclc.org/ooxml/\1",
        ),
        (b'<patternFill patternType="gray125"', b'<patternFill patternType="plaid"'),
    ],
    ids=["strict", "oddly styled"],
)
@pytest.mark.parametrize("mask", ["0.000", "00000"])
def test_what_openpyxl_cannot_open_is_read_unless_zeros_would_be_lost(
    tmp_path, book, old, new, mask
):
    book.active["B2"].number_format = mask
    book.save(tmp_path / "plain.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "plain.xlsx") as plain,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as odd,
    ):
        for name in plain.namelist():
            odd.writestr(name, re.sub(old, new, plain.read(name)))
    if mask == "00000":
        with pytest.raises(InputError, match="zeros in front"):
            open_table(tmp_path / "a.xlsx")
    else:
        assert copied(tmp_path / "a.xlsx", tmp_path / "a.csv") == {"id": ["007"], "gift": ["12"]}


def test_an_open_document_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", ODS.format(*map(WORD.format, ["id", "gift", "007"])))
    assert copied(tmp_path / "a.ods", tmp_path / "a.csv") == {"id": ["007"], "gift": ["12"]}


def test_a_sheet_has_only_its_real_columns_and_characters(tmp_path, book):
    book.active["XFD1"].font = Font(bold=True)
    book.active["A2"] = "a_x000D_\nb_x005F_x000D_"
    book.save(tmp_path / "a.xlsx")
    for name in ("b.csv", "b.xlsx"):
        cells = copied(tmp_path / "a.xlsx", tmp_path / name)
        assert list(cells) == ["id", "gift"]
        assert re.fullmatch("a\r\nb(_x000D_|\r)", cells["id"][0])


@pytest.mark.parametrize("name", ["b.xlsx", "b.csv"])
def test_parquets_cells_stay_as_they_were(tmp_path, name):
    code = uuid.UUID(int=7)
    columns = {
        "id": [1234567890123456781, 1234567890123456782],
        "account": [Decimal(10**19 + 1), None],
        "uuid": pa.array([code.bytes, None], pa.uuid()),
        "code": [b"A1", b"\xff\x00"],
        "p": pa.array([0.1, 1e-7], pa.float32()),
    }
    pa.parquet.write_table(pa.table(columns), tmp_path / "a.parquet")
    assert copied(tmp_path / "a.parquet", tmp_path / name) == {
        "id": ["1234567890123456781", "1234567890123456782"],
        "account": ["10000000000000000001", ""],
        "uuid": [str(code), ""],
        "code": ["A1", "ff00"],
        "p": ["0.1", "1e-07"],
    }


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats() | st.integers(-9999, 9999).map(lambda n: n / 1000) | st.none()))
def test_a_column_of_numbers_is_spelt_as_python_spells_each(numbers):
    column = pd.Series(pd.arrays.ArrowExtensionArray(pa.array(numbers, pa.float64())))
    assert as_texts(column, "comma").to_pylist() == [as_text(each, "comma") for each in numbers]


def test_a_stray_value_in_the_last_cell_is_refused(book, tmp_path):
    book.active["XFD9000"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="row 9,000 and column 16,384"):
        read_columns(tmp_path / "a.xlsx", ["id"])


def test_every_column_of_text_in_a_list_stays_text(tmp_path):
    write_list(pd.DataFrame({"id": ["1"], "n": [0.5], "name": ["=Zoë"]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().decode() == "\ufeffid,n,name\r\n1,0.5,'=Zoë\r\n"


def test_a_list_in_several_blocks_is_whole_and_a_late_accent_gets_its_mark(tmp_path, monkeypatch):
    monkeypatch.setattr("oddsmith.tables.output._ROWS_A_BLOCK", 2)
    table = pd.DataFrame({"id": list("12345"), "name": ["a", "b", "c", "d", "é"]})
    write_list(table, tmp_path / "a.csv")
    lines = (tmp_path / "a.csv").read_bytes().decode().split()
    assert lines == ["\ufeffid,name", "1,a", "2,b", "3,c", "4,d", "5,é"]
    monkeypatch.setattr("oddsmith.tables.output._SHEET_ROWS", 5)
    with pytest.raises(InputError, match="too large for a sheet"):
        write_list(table, tmp_path / "a.xlsx")
