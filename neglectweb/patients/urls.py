from django.urls import path

from neglectweb.patients import views

app_name = "patients"
urlpatterns = [
    path("patients/", views.search, name="search"),
    path("patients/add/", views.add, name="add"),
    path("patients/<uuid:patient_id>/edit/", views.edit, name="edit"),
    path("patients/take-over/", views.take_over, name="take_over"),
    path("patients/<uuid:patient_id>/stays/", views.correct_stays, name="stays"),
    path("patients/<uuid:patient_id>/merge/", views.merge, name="merge"),
    *(
        path(f"patients/<uuid:patient_id>/{step}/", views.move, {"step": step}, name=step)
        for step in ("admit", "transfer", "discharge")
    ),
]
