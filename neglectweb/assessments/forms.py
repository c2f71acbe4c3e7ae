"""The parts that every page for entering a test shares."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Session
from neglectweb.assessments.writes import KeyAlreadyUsed
from neglectweb.common.forms import NowOrEarlierField, showing_refusals

SESSION_FIELDS = Session.DETAILS


class SessionForm(forms.Form):
    """When a test was done, by whom and in what conditions. All of it may be left empty."""

    time = NowOrEarlierField("Date and time")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.update(
            forms.fields_for_model(
                Session,
                SESSION_FIELDS[1:],
                widgets={"note": forms.Textarea({"rows": 2})},
                help_texts={"examiner": "Leave empty if it was you."},
            )
        )

    def session_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in SESSION_FIELDS]

    def session_has_errors(self) -> bool:
        return any(name in self.errors for name in SESSION_FIELDS)

    def new_session(self, user: User) -> Session:
        session = Session(**{name: self.cleaned_data[name] for name in SESSION_FIELDS})
        session.examiner = session.examiner or str(user)
        return session


class EntryForm(SessionForm):
    """For a page that saves a new test. `assessments/session_fields.html` draws these fields."""

    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)

    @contextmanager
    def saving(self) -> Iterator[None]:
        with showing_refusals(self):
            try:
                yield
            except KeyAlreadyUsed:
                self.data = {**dict(self.data.items()), "key": uuid.uuid4()}
                raise
