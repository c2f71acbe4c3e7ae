"""Our own sheets as rows: those that a new site has ready, and any form on demand."""

import uuid
from typing import Any

from django.db import connection

from neglectweb.layouts import Line, LineLayout
from neglectweb.printing.forms import KINDS, Form
from neglectweb.sheets.models import Sheet, Task, encode_layout

NAMES = {"letters": "Letters", "shapes": "Shapes", "gaps": "Gaps", "bisection": "32 lines"}
CENTRED_LINES = LineLayout((Line(-100, 100),) * 3)


def sheet_for(form: Form) -> Sheet:
    """The form's sheet, wherever it was printed. It is stored the first time it is asked for."""
    stored = Sheet.objects.filter(id=_id(form.code))
    if sheet := stored.first():
        return sheet
    Sheet.objects.bulk_create([_unsaved(form, listed=False)], ignore_conflicts=True)
    return stored.get()


def usual_paper() -> str:
    """The paper that this site printed on last."""
    code = Sheet.objects.printed().values_list("code", flat=True).first()
    return Form.from_code(code).paper if code else "a4"


def add_ready_made(**_: Any) -> None:
    """Runs after each migration, and leaves alone what is there: a retired sheet stays retired."""
    if Sheet._meta.db_table not in connection.introspection.table_names():
        return
    centred = Sheet(
        id=_id("centred"),
        family=_id("centred"),
        name="Three centred lines",
        task=Task.BISECTION,
        layout_json=encode_layout(CENTRED_LINES),
    )
    forms = [_unsaved(Form(kind, 1), listed=True) for kind in KINDS]
    Sheet.objects.bulk_create([*forms, centred], ignore_conflicts=True)


def _id(name: str) -> uuid.UUID:
    """The same on every site, so that two requests cannot store one form twice."""
    return uuid.uuid5(uuid.NAMESPACE_OID, f"neglectweb sheet {name}")


def _unsaved(form: Form, listed: bool) -> Sheet:
    return Sheet(
        id=_id(form.code),
        family=_id(form.kind),
        name=f"{NAMES[form.kind]} {form.code}",
        task=Task.BISECTION if form.kind == "bisection" else Task.CANCELLATION,
        layout_json=encode_layout(form.layout),
        code=form.code,
        listed=listed,
    )
