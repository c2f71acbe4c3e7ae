"""Nothing that can be typed into a form or an address of the ward's pages is a server error."""

import uuid

from tests import clinic

ODD = ("\0", "9" * 400, "0001-01-01T00:00+23:00", "1e999, nan, 1")


def test_odd_values_in_every_field(signed_in, clinician, ward, patient):
    test = clinic.make_test(clinician, patient)
    other = clinic.make_patient(clinician)
    clinic.make_test(clinician, patient, ago=2)
    home, result = patient.get_absolute_url(), test.get_absolute_url()
    who = {"record_number": other.record_number, "birth_date": "1950-03-04"}
    details = who | {"family_name": "A", "onset_date": "", "record_number": "N1"}
    move = {"ward": ward.id, "time": ""}
    rows = {"task": "cancellation", "medium": "paper", "y_runs": "down", "rows": "1, 1"}
    session = {"time": "2020-01-01T10:00", "examiner": "", "note": "", "key": uuid.uuid4()}
    forms = {
        "/patients/": {"text": ""},
        "/patients/add/": details | {"ward": ward.id, "admitted": ""},
        "/patients/take-over/": who | move | {"reason": "x"},
        f"{home}edit/": details | {"version": 1},
        f"{home}transfer/": move,
        f"{home}stays/": {"version": 1, "ward_0": ward.id, "time_0": "", "reason": "x"},
        f"{home}merge/": {"record_number": "", "confirmed": "", "reason": "x"},
        f"{home}not-testable/": session | {"task": "bisection", "why": "Declined", "detail": ""},
        f"{home}type/": rows,
        f"{home}report/": {"text": ""},
        f"{result}strike-out/": {"seen": 9, "reason": "x"},
        f"/sessions/{test.session_id}/correct/": {"time": "", "reason": "x"},
    }
    queries = {
        "/": {"show": "", "order": ""},
        "/patients/add/": {"ward": ""},
        f"/wards/{ward.id}/summary/": {"first": "2020-01-01", "last": "2020-02-01"},
        f"{home}compare/": {"before": ""},
        f"{home}type/": {"session": ""},
    }
    for send, pages in ((signed_in.post, forms), (signed_in.get, queries)):
        for address, data in pages.items():
            for name in data:
                for value in ODD:
                    assert send(address, data | {name: value}).status_code in {200, 302, 404}
    assert signed_in.get(f"{result}revisions/{'9' * 400}/").status_code == 404
