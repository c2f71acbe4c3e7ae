from django.urls import path

from neglectweb.screen import views

app_name = "screen"
urlpatterns = [
    path("patients/<uuid:patient_id>/screen/", views.start, name="start"),
    path("screen/worker.js", views.worker, name="worker"),
    path("screen/<uuid:run_id>/", views.run_page, name="run"),
    path("screen/<uuid:run_id>/picture", views.picture, name="picture"),
    path("screen/<uuid:run_id>/progress", views.progress, name="progress"),
    path("screen/<uuid:run_id>/finish", views.finish, name="finish"),
]
