from django.urls import path

from neglectweb.keeping import views

app_name = "keeping"
urlpatterns = [path("administration/erase/", views.erase, name="erase")]
