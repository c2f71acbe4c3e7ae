from django.urls import path

from neglectweb.transfer import exports, many_patients, one_patient, previews

app_name = "transfer"
urlpatterns = [
    path("patients/<uuid:patient_id>/upload/", one_patient.choose, name="upload"),
    path(
        "patients/<uuid:patient_id>/upload/<uuid:upload_id>/",
        one_patient.check,
        name="check_upload",
    ),
    path("import/", many_patients.choose, name="import"),
    path("import/<uuid:upload_id>/", many_patients.check, name="check_import"),
    path("uploads/<uuid:upload_id>/undo/", previews.undo, name="undo"),
    path("export/", exports.period, name="export"),
    path("patients/<uuid:patient_id>/export/", exports.patient, name="export_patient"),
    path("tests/<uuid:test_id>/export/", exports.test, name="export_test"),
    path("tests/<uuid:test_id>/original/", exports.original, name="original"),
    path("sessions/<uuid:session_id>/fhir/", exports.session_as_fhir, name="fhir"),
]
