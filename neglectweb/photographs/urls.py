from django.urls import path

from neglectweb.photographs import views

_one = "patients/<uuid:patient_id>/photographs/<uuid:photograph_id>/"

app_name = "photographs"
urlpatterns = [
    path("patients/<uuid:patient_id>/photographs/", views.upload, name="upload"),
    path(_one, views.check, name="check"),
    path(f"{_one}sheet/", views.which, name="which"),
    path(f"{_one}pages/", views.pages, name="pages"),
    path(f"{_one}pages/<int:page_id>.jpg", views.picture, name="picture"),
    path("tests/<uuid:test_id>/photograph/", views.kept, name="kept"),
]
