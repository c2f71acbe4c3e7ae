from django.urls import path

from neglectweb.assessments import not_testable, pages, revision_views, typed

app_name = "assessments"
urlpatterns = [
    path("patients/<uuid:patient_id>/type/", typed.enter, name="type"),
    path("patients/<uuid:patient_id>/not-testable/", not_testable.enter, name="not_testable"),
    path("tests/<uuid:test_id>/", pages.result, name="result"),
    path("tests/<uuid:test_id>/revisions/<int:number>/", pages.result, name="revision"),
    path("tests/<uuid:test_id>/retype/", typed.correct, name="retype"),
    path("tests/<uuid:test_id>/move/", revision_views.move, name="move"),
    *(
        path(f"tests/<uuid:test_id>/{slug}/", revision_views.set_status, {"step": step}, name=step)
        for slug, step in (("strike-out", "strike_out"), ("reinstate", "reinstate"))
    ),
    path(
        "sessions/<uuid:session_id>/correct/",
        revision_views.correct_session,
        name="correct_session",
    ),
]
