from django.urls import URLPattern

app_name = "bedside"
urlpatterns: list[URLPattern] = []
