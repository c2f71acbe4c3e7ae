from django.urls import path

from neglectweb.administration import site, trail, users

app_name = "administration"
urlpatterns = [
    path("", users.overview, name="home"),
    path("users/add/", users.add, name="add_user"),
    path("users/<uuid:user_id>/", users.edit, name="user"),
    *(
        path(f"users/<uuid:user_id>/{step}/", users.confirm, {"step": step}, step.replace("-", "_"))
        for step in users.STEPS
    ),
    path("wards/", site.wards, name="wards"),
    path("wards/add/", site.edit_ward, name="add_ward"),
    path("wards/<uuid:ward_id>/", site.edit_ward, name="ward"),
    path("settings/", site.edit_settings, name="settings"),
    path("audit/", trail.search, name="audit"),
]
