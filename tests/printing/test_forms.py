import hashlib
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist

from neglectweb.printing.forms import KINDS, MAX_SEED, PAPERS, TARGETS, Form, read_corner_ids

forms = st.builds(
    Form, st.sampled_from(list(KINDS)), st.integers(0, MAX_SEED), st.sampled_from(list(PAPERS))
)
cancellation = pytest.mark.parametrize(
    "form", [Form(kind, seed) for kind in TARGETS for seed in (0, 7, 48213, MAX_SEED)], ids=str
)


def targets(form):
    layout = form.layout
    points = np.array([(item.x, item.y) for item in layout.items if item.figure == "whole"])
    return (points - (layout.width // 2, layout.height // 2)) / layout.px_per_mm


@pytest.mark.parametrize(
    ("kind", "code", "digest"),
    [
        ("letters", "L48213-A94", "edb82fea2f88"),
        ("shapes", "S48213-A50", "995d929e542f"),
        ("gaps", "G48213-A70", "6d25c1c269d2"),
        ("bisection", "B48213-A46", "ed2b53849536"),
    ],
)
def test_a_printed_code_names_the_same_form_for_ever(kind, code, digest):
    """Sheets in patients' notes depend on this. Add a new kind rather than change these."""
    assert Form(kind, 48213).code == code
    some = [Form(kind, seed) for seed in range(48213, 48223)]
    facts = [
        ([tuple(figure) for figure in form.figures], [(n.left, n.right) for n in form.lines])
        for form in some
    ]
    facts.append(some[0].corner_ids())
    assert hashlib.sha256(repr(facts).encode()).hexdigest()[:12] == digest


@cancellation
def test_every_quarter_holds_the_same_figures(form):
    quarters = [
        Counter(name for name, x, y in form.figures if x * right > 0 and y * down > 0)
        for right in (-1, 1)
        for down in (-1, 1)
    ]
    assert all(quarter == quarters[0] for quarter in quarters)
    assert 4 * quarters[0].total() == len(form.figures)
    assert len(targets(form)) == (40 if form.kind == "gaps" else 60)


@cancellation
def test_all_forms_of_a_kind_share_their_centred_x_and_y_values(form):
    values = np.sort(targets(form), axis=0)
    assert values.tolist() == (-values[::-1]).tolist()
    assert values.tolist() == np.sort(targets(Form(form.kind, 1, "letter")), axis=0).tolist()
    assert targets(form).tolist() != targets(Form(form.kind, 1)).tolist()


@cancellation
def test_a_mirrored_or_turned_form_does_not_fit_itself(form):
    points = targets(form)
    for flip in ((-1, 1), (1, -1), (-1, -1)):
        assert (cdist(points, points * flip).min(axis=1) < 3).mean() < 0.3


@cancellation
def test_there_is_room_to_ring_each_figure(form):
    closest = pdist([(x, y) for _, x, y in form.figures]).min() / 10
    assert closest >= (14.5 if form.kind == "gaps" else 10.5)


def test_bisection_is_the_endpoint_protocol_in_balanced_rounds():
    lines = [(line.left, line.right) for line in Form("bisection", 3).layout.lines]
    assert len(lines) == 32
    for start in range(0, 32, 4):
        assert set(lines[start : start + 4]) == {(-40, 40), (-40, 80), (-80, 40), (-80, 80)}
    assert Form("bisection", 3).lines != Form("bisection", 4).lines


@given(forms)
def test_a_code_is_read_however_it_is_typed(form):
    assert Form.from_code(form.code) == form
    assert Form.from_code(f" {form.code.lower().replace('-', ' ')} ") == form


@given(forms)
def test_one_wrong_character_or_two_swapped_is_refused(form):
    code = form.code.replace("-", "")
    slips = {code[:i] + c + code[i + 1 :] for i in range(len(code)) for c in "0123456789LSGBAU"}
    slips |= {code[:i] + code[i + 1] + code[i] + code[i + 2 :] for i in range(len(code) - 1)}
    for slip in slips - {code}:
        with pytest.raises(ValueError, match="form code"):
            Form.from_code(slip)


@given(forms, st.integers(0, 31))
def test_any_three_corner_marks_name_the_page(form, index):
    page = index % form.pages + 1
    ids = form.corner_ids(page)
    for seen in (ids, *combinations(ids, 3)):
        assert read_corner_ids(reversed(seen)) == (form, page)


def test_corner_marks_that_are_too_few_or_disagree_are_refused():
    one, other = Form("letters", 5).corner_ids(), Form("shapes", 90000).corner_ids()
    for ids in (one[:2], (*one[:3], other[3]), (*one, *other)):
        with pytest.raises(ValueError, match="corner marks"):
            read_corner_ids(ids)
