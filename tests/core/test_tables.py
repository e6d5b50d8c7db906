import tempfile
from pathlib import Path

import pytest
from helpers import read_csv, result_of, scale
from hypothesis import given
from hypothesis import strategies as st

from voicecheck.core.ruler import DEFAULT_THRESHOLDS
from voicecheck.present.export import as_json, write_csv
from voicecheck.study.score_table import judge_table
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import read_table, write_table


def raws(tmp_path, content):
    path = tmp_path / "scores.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    candidates = as_json(judge_table(path, scale(), DEFAULT_THRESHOLDS))["candidates"]
    return {c["name"]: (c["voice"]["raw"], c["pronunciation"]["raw"]) for c in candidates}


@pytest.mark.parametrize(
    "content",
    [
        "name,voice,pronunciation\nZoë,0.5,80\n",
        "\ufeffname;voice;pronunciation\r\nZoë;0,5;80\r\n;;\r\n",
        'Name, Voice , Pronunciation\n\n"Zoë", "0,5", 80',
        "sep=;\nMy scores\n\npronunciation;name;notes;voice\n8E1;Zoë;ok;.5\n",
        "name\tvoice\tpronunciation\t\rZoe\u0308\t0.5\t80\t\r",
        "name,voice,pronunciation\nZoë,0.4,80\nname,voice,pronunciation\nZoë,0.6,80\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    assert raws(tmp_path, content) == {"Zoë": (0.5, 80)}


@pytest.mark.parametrize(
    "cell", ["", "null", "NaN", "inf", "-inf", "N/A", "#DIV/0!", "TRUE", "1e999"]
)
def test_cells_without_a_number_are_unmeasured(tmp_path, cell):
    assert raws(tmp_path, f"name,voice,pronunciation\na,{cell},0\n") == {"a": (None, 0)}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,voice\na,1\n", "columns name, voice, pronunciation"),
        ("name,voice,pronunciation\na,0,5,0,8\n", "line 2: 5 cells"),
        ('name,voice,pronunciation\na,"1,200",1\n', "thousands or a decimal"),
        ("name,voice,pronunciation\na,85%,1\n", "line 2: “85%” is not a plain number"),
        ("name,voice,pronunciation\n,1,1\n", "line 2: the row has scores but no name"),
        ('name,voice,pronunciation\n"a,1,1\nb,1,1\n', "line 2: a quotation mark is never closed"),
        ("name,voice,voice,pronunciation\n", "two columns are “voice”"),
        ("name,voice,pronunciation\nZoë,1,1\n".encode("cp1252"), "not UTF-8"),
        ("name,voice,pronunciation\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(VoicecheckError, match=cause):
        raws(tmp_path, content)


def test_csv_keeps_names_as_text_and_leaves_unmeasured_cells_empty(tmp_path):
    write_csv(result_of(**{"=1+1": [(-0.5, None)], '声, "Zoë"': [(1, 1)]}), tmp_path / "out.csv")
    formula, foreign = read_csv(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert (formula["name"], foreign["name"]) == ("'=1+1", '声, "Zoë"')
    assert (formula["voice_ratio"], formula["pronunciation_ratio"]) == ("-0.5", "")
    assert formula["pronunciation_reason"]


@given(
    st.text("=+-@'\",;ab声 \n", min_size=1).map(str.strip).filter(lambda t: t and " \n" not in t)
)
def test_text_survives_writing_and_reading(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        write_table(path, ["id", "text"], [["x", text]])
        assert [row["text"] for _, row in read_table(path, ["id", "text"])] == [text]
