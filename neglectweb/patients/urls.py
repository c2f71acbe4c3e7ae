from django.urls import path

from neglectweb.patients import views

app_name = "patients"
urlpatterns = [
    path("patients/", views.search, name="search"),
    path("patients/add/", views.add, name="add"),
    path("patients/<uuid:patient_id>/edit/", views.edit, name="edit"),
    *(
        path(f"patients/<uuid:patient_id>/{step}/", views.move, {"step": step}, name=step)
        for step in ("admit", "transfer", "discharge")
    ),
]
