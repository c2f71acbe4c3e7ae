"""Every change that a person makes to the sheets. Each checks, saves and audits in one go."""

from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Right, require
from neglectweb.audit.trail import Action, record
from neglectweb.common.models import StoredFile
from neglectweb.layouts import LineLayout, TargetLayout
from neglectweb.printing.forms import Form
from neglectweb.sheets.balance import fault
from neglectweb.sheets.generated import sheet_for
from neglectweb.sheets.marks import moved
from neglectweb.sheets.models import Sheet, encode_layout

if TYPE_CHECKING:
    from PIL.Image import Image

Layout = TargetLayout | LineLayout


def print_form(user: User, form: Form) -> Sheet:
    """Note that a form was printed, so that it is offered when its result comes to be entered."""
    require(user, Right.WRITE)
    sheet = sheet_for(form)
    with transaction.atomic():
        Sheet.objects.filter(id=sheet.id).update(printed=timezone.now())
        _audit(user, f"Printed form {form.code}", sheet)
    return sheet


@transaction.atomic
def add_sheet(user: User, name: str, task: str, layout: Layout) -> Sheet:
    require(user, Right.WRITE)
    sheet = Sheet(name=name, task=task, layout_json=encode_layout(layout))
    if twin := _twin(Sheet.objects.library().filter(name=name).first(), sheet):
        return twin
    _check(sheet)
    sheet.save()
    _audit(user, "Added a sheet", sheet)
    return sheet


def start_draft(
    user: User, name: str, task: str, layout: TargetLayout, picture: "Image | None"
) -> Sheet:
    """A sheet that is not offered for tests until someone has checked it in the editor."""
    require(user, Right.WRITE)
    sheet = Sheet(name=name, task=task, layout_json=encode_layout(layout), version=0, listed=False)
    _check_name(sheet)
    stored = _encoded(picture) if picture else None  # slow, so not while the database waits
    with transaction.atomic():
        if stored:
            stored.save()
        sheet.picture = stored
        sheet.save()
        _audit(user, "Started a sheet", sheet)
    return sheet


@transaction.atomic
def save_version(user: User, sheet: Sheet, name: str, layout: Layout) -> Sheet:
    """Finish a draft, or add the next version.

    A finished sheet is left alone even if no test uses it yet: someone may be entering one.
    """
    require(user, Right.WRITE)
    sheet = _locked(sheet)
    if sheet.code:
        raise ValidationError("A generated form cannot be edited.")
    new = Sheet(
        name=name,
        task=sheet.task,
        layout_json=encode_layout(layout),
        picture_id=sheet.picture_id,
        family=sheet.family,
        version=sheet.version + 1,
        retired=sheet.retired,
    )
    latest = sheet.versions()[0]
    if not latest.draft and _twin(latest, new):
        return latest
    if latest != sheet:
        raise ValidationError(
            f"Version {latest.version} of this sheet was saved while you were editing. "
            "Open it in another tab, and make your changes there."
        )
    _check(new)
    if sheet.draft:
        new.id = sheet.id
    else:
        sheet.versions().update(listed=False)
    new.save(force_update=sheet.draft)
    _audit(user, "Added a sheet" if sheet.draft else "Added a version of a sheet", new)
    return new


@transaction.atomic
def turn_draft(user: User, sheet: Sheet, name: str, layout: TargetLayout) -> None:
    """Turn a draft's picture a quarter clockwise, along with the targets placed so far."""
    from neglectweb import pictures

    require(user, Right.WRITE)
    sheet = _locked(sheet)
    if not sheet.draft:
        raise ValidationError("A finished sheet cannot be turned. Add it again as a new sheet.")
    turned = moved(layout, (layout.height, layout.width), lambda x, y: (layout.height - y, x))
    sheet.name, sheet.layout_json = name, encode_layout(turned)
    sheet.created = timezone.now()  # marks that a browser kept from before the turn are now stale
    sheet.save()
    if stored := sheet.picture:
        picture = pictures.open_picture(bytes(stored.data)).rotate(-90, expand=True)
        stored.data = _encoded(picture).data
        stored.save()
    _audit(user, "Turned an unfinished sheet", sheet)


@transaction.atomic
def discard_draft(user: User, sheet: Sheet) -> None:
    require(user, Right.WRITE)
    sheet = _locked(sheet)
    if not sheet.draft:
        raise ValidationError("This sheet has been finished. Retire it instead.")
    _audit(user, "Discarded an unfinished sheet", sheet)
    sheet.delete()
    if sheet.picture:
        sheet.picture.delete()


@transaction.atomic
def set_retired(user: User, sheet: Sheet, retired: bool) -> None:
    """Stop offering a sheet for new tests, or offer it again. Its tests are not affected."""
    require(user, Right.WRITE)
    if not retired:
        _check_name(sheet)
    (Sheet.objects.filter(id=sheet.id) if sheet.code else sheet.versions()).update(retired=retired)
    _audit(user, "Retired a sheet" if retired else "Brought back a sheet", sheet)


def _locked(sheet: Sheet) -> Sheet:
    return Sheet.objects.select_for_update().get(id=sheet.id)


def _twin(stored: Sheet | None, new: Sheet) -> Sheet | None:
    """The stored sheet, if saving would only repeat it, as a double tap on Save does."""
    if stored and (stored.name, stored.task, stored.layout) == (new.name, new.task, new.layout):
        return stored
    return None


def _check(sheet: Sheet) -> None:
    _check_name(sheet)
    if isinstance(sheet.layout, TargetLayout) and (reason := fault(sheet.layout)):
        raise ValidationError(reason)


def _check_name(sheet: Sheet) -> None:
    if Sheet.objects.library().filter(name__iexact=sheet.name).exclude(family=sheet.family):
        raise ValidationError(f"Another sheet is already called “{sheet.name}”.")


def _encoded(picture: "Image") -> StoredFile:
    from neglectweb import pictures

    data = pictures.encode(picture, "JPEG")
    return StoredFile(name="sheet.jpg", media_type="image/jpeg", data=data)


def _audit(user: User, what: str, sheet: Sheet) -> None:
    record(user, Action.CHANGE, what, subject_id=sheet.id)
