from django.urls import path

from neglectweb.assessments import pages

app_name = "assessments"
urlpatterns = [
    path("tests/<uuid:test_id>/", pages.result, name="result"),
    path("tests/<uuid:test_id>/revisions/<int:number>/", pages.result, name="revision"),
]
