import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.catalogue.status import Verdict, status_of

VERDICTS = st.sampled_from(["proved", "checked", "refuted", "vacuous", "undecided"])


@pytest.mark.parametrize(
    ("claims", "options", "status"),
    [
        ("printed proved", {}, "holds"),
        ("printed proved, printed checked", {}, "checked"),
        ("printed proved, printed undecided", {}, "open"),
        ("printed vacuous", {}, "open"),
        ("step proved, instance proved, repair proved", {}, "open"),
        ("printed refuted, printed proved, repair proved", {}, "false"),
        ("printed refuted a, printed proved b", {}, "holds"),
        ("printed refuted a, printed undecided b", {}, "open"),
        ("printed checked a, printed proved b", {}, "holds"),
        ("printed refuted a, printed refuted b", {}, "false"),
        ("printed proved a, printed proved b, printed refuted", {}, "false"),
        ("printed proved a, printed checked", {}, "checked"),
        ("printed refuted, repair proved", {"misprint": True}, "corrected"),
        ("printed refuted, printed checked, repair proved", {"misprint": True}, "checked"),
        ("printed undecided, repair proved", {"misprint": True}, "open"),
        ("printed refuted, repair refuted", {"misprint": True}, "open"),
        ("printed refuted, printed proved", {"misprint": True}, "open"),
        ("printed refuted", {"kind": "definition"}, "definition"),
        ("printed checked", {"kind": "cited"}, "cited"),
        ("printed proved", {"kind": "cited"}, "holds"),
    ],
)
def test_status(claims, options, status):
    assert status_of([Verdict(*claim.split()) for claim in claims.split(", ")], **options) == status


@given(
    st.lists(
        st.builds(Verdict, st.sampled_from(["printed", "repair"]), VERDICTS, st.sampled_from(["", "a"]))
    ),
    st.lists(st.builds(Verdict, st.sampled_from(["step", "instance", "sharper"]), VERDICTS, st.just(""))),
    st.booleans(),
)
def test_side_claims_never_move_a_status(main, side, misprint):
    assert status_of(main + side, misprint=misprint) == status_of(main, misprint=misprint)
