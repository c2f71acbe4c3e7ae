from django.urls import path

from neglectweb.bedside import choosing, views

app_name = "bedside"
urlpatterns = [
    path("patients/<uuid:patient_id>/enter/", choosing.choose, name="choose"),
    path("patients/<uuid:patient_id>/enter/<uuid:sheet_id>/", views.enter, name="enter"),
    path("tests/<uuid:test_id>/correct/", views.correct, name="correct"),
    path("sheets/<uuid:sheet_id>/score/", views.score, name="score"),
]
