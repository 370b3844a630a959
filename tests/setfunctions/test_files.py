"""Files as people save them, through the command."""

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.kernel.errors import VerifyError
from verify.rationals import rational
from verify.setfunctions.analysis import analyze
from verify.setfunctions.reading import read_set_values
from verify.setfunctions.sheets import read_numbers

CLEAN = "set,value\n,0\n0,0.1\n1,0.2\n0 1,0.7\n"


@pytest.fixture
def run(cli, tmp_path):
    def analyze_text(text, *options, kind="table", name="input.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return cli("analyze", kind, tmp_path / name, *options)

    return analyze_text


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.partition("\n")[2],
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "\t").replace(".", ",").partition("\n")[2],
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", ",\n\n , \n"),
        CLEAN.replace(",", ", ").upper(),
        "Results of 3 May, 2024\n\n" + CLEAN,
        CLEAN + "1 0,7/10\n",
        "subset,f\n,0\npear,1e-1\nfig,.2\nfig pear,0.70\n",
        'value,note,set\n0,a,set()\n0.7,b,"{1, 2}"\n0.1,c,{1}\n0.2,d,[2.0]\n',
    ],
)
def test_every_form_gives_the_same_answer(run, text):
    answer = run(text, "--k", 1, "--json").json
    assert (answer["gamma"], answer["alpha"], answer["optimum"]) == ("3/7", "0", "1/5")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        (CLEAN.replace("0.2", "n/a"), "row 4, column 2"),
        (CLEAN.replace("0.2", "0,2"), "row 4: 3 cells"),
        (CLEAN.replace("0.2", '"1,200"'), "ambiguous"),
        ("\t0\n0\t1,200\n", "ambiguous"),
        (CLEAN.replace("1,0.2\n", ""), "first {1}"),
        (CLEAN + "0,0.3\n", "rows 3 and 6"),
        (CLEAN + "fig,1\n", "'fig' is only in row 6"),
        (CLEAN + "Total,1\n", "row 6: 'Total' looks like a row of totals"),
        ("value,set\n0,\n1,a\n1,grand total:\n,\n", "row 4: 'grand total:' looks like"),
        (CLEAN.replace(",0\n", ",\n"), "first {}"),
        ("set,value,note\n,0,\n,,not measured\na,1,\n", "row 3, column 2"),
        (CLEAN.replace("0 1", "0 1 1"), "row 5: the set has 1 twice"),
        (",0\n", "not 1"),
        ("1,2,3\n", "two columns"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_file_gets_one_line(run, text, message):
    result = run(text)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


def test_a_row_of_totals_is_refused_in_a_matrix_too(run):
    result = run("city,x,y\nAba,1,2\nBex,2,4\nTOTAL,3,6\n", kind="a-optimal")
    assert result.code == 2 and "row 4: 'TOTAL' looks like a row of totals" in result.err


def test_an_element_may_be_named_like_a_total(run):
    assert run("set,value\n,0\na,1\na sum,2\nsum,1\n", "--json").json["elements"] == ["a", "sum"]


def test_an_accented_name_is_one_name_however_it_is_composed(run):
    composed, decomposed = "caf\u00e9", "cafe\u0301"
    text = f"set,{composed}\n,0\n{composed},1\ntea,1\ntea {decomposed},2\n"
    assert run(text, "--columns", f"set,{decomposed}", "--json").json["elements"] == [composed, "tea"]


def test_json_is_read_as_written(run):
    answer = run('[0, 0.1, "1/5", 0.300000000000000000000000000001]', "--json", name="f.json").json
    assert answer["witnesses"]["submodular"]["amount"] == f"1/{10**30}"
    assert not answer["witnesses"]["submodular"]["rounding"]
    assert not {"optimum", "greedy", "greedy_worst", "guarantee"} & set(answer)
    assert run("[0, 1e400]", "--k", 1, "--json", name="f.json").json["optimum"] == str(10**400)
    assert [run(text, name="f.json").code for text in ("[0, NaN]", "[0, true]", "{}", "[", "[]")] == [2] * 5


def test_rounding_is_pointed_out(run):
    assert "rounding" in run(CLEAN.replace("0.7", "0.30000000000000004")).out
    assert "rounding" not in run(CLEAN).out + run(CLEAN.replace("0.7", "0.3")).out
    assert analyze(lambda s: sum(s), names=[0.1, 0.2]).witnesses["submodular"].rounding


def test_a_function_that_is_not_monotone(run):
    result = run("set,value\n,0\na,2\nb,1\na b,0\n", "--k", 2, "--json")
    answer = result.json
    assert (result.code, answer["properties"]["monotone"], answer["properties"]["submodular"]) == (
        0,
        False,
        True,
    )
    assert (answer["alpha"], answer["gamma"], answer["guarantee"], answer["optimum"]) == (
        None,
        None,
        None,
        "2",
    )
    assert answer["witnesses"]["monotone"]["left"] == [["a"]]
    assert "not monotone" in answer["notes"][0]


def test_columns_labels_and_targets(run):
    text = "city,x,note,y,z\nAba,1,ok,2,0\nBex,2,ok,4,1\nCue,4,ok,8,0\n"
    assert "--columns" in run(text, kind="regression").err
    fit = run(text, "--columns", "X,4-5", "--target", "y", "--k", 1, "--json", kind="regression").json
    assert (fit["elements"], fit["optimum"]) == (["x", "z"], "1")
    design = run(text, "--columns", "x", "--k", 1, "--json", kind="a-optimal").json
    assert (design["attained_at"]["optimum"]["set"], design["optimum"]) == (["Cue"], "16/17")
    assert "no column 'w'" in run(text, "--columns", "w", kind="a-optimal").err


def test_a_header_of_numbers(run):
    text = "0,1,2\n0.5,1,1\n"
    assert "--header" in run(text, kind="facility-location").out
    assert run(text, "--header", "--k", 3, "--json", kind="facility-location").json["optimum"] == "1"


def test_coverage_weights_come_back(run):
    answer = run("item,a,b,weight\nu,1,0,2.5\nv,1,1,1\nw,1,1,3\n", "--json", kind="coverage").json
    assert answer["coverage_weights"] == [{"set": ["a"], "weight": "5/2"}, {"set": ["a", "b"], "weight": "4"}]
    assert "row 2" in run("a,b\n1,2\n", kind="coverage").err


def test_samples_are_any_sets(tmp_path):
    (tmp_path / "samples.csv").write_text("set,value\n300 7,1.5\n,0\n7 300,2\n")
    read = read_set_values(tmp_path / "samples.csv")
    assert (read.names, read.sizes.tolist(), read.elements.tolist()) == ((7, 300), [2, 0, 2], [1, 0, 0, 1])
    assert read.values.rationals() == [fmpq(3, 2), 0, 2]


NUMBERS = st.from_regex(r"[-+]?[0-9]{0,40}\.?[0-9]{0,40}([eE][-+]?[0-9]{1,4})?", fullmatch=True)


@given(st.lists(NUMBERS | st.text("0123456789+-.eE/_", max_size=4), min_size=1, max_size=3))
def test_the_quick_reading_of_numbers_is_the_plain_one(cells):
    try:
        expected = list(map(rational, cells))
    except VerifyError:
        with pytest.raises(VerifyError):
            read_numbers(cells, str)
    else:
        assert read_numbers(cells, str).rationals() == expected
