from django.urls import path

from neglectweb.trends import views

app_name = "trends"
urlpatterns = [
    path("", views.board, name="home"),
    path("patients/<uuid:patient_id>/", views.patient_page, name="patient"),
]
