from django.urls import include, path

urlpatterns = [
    path("", include("neglectweb.accounts.urls")),
    path("", include("neglectweb.patients.urls")),
    path("", include("neglectweb.assessments.urls")),
    path("", include("neglectweb.trends.urls")),
    path("", include("neglectweb.bedside.urls")),
    path("", include("neglectweb.photographs.urls")),
    path("", include("neglectweb.screen.urls")),
    path("", include("neglectweb.sheets.urls")),
    path("", include("neglectweb.transfer.urls")),
    path("administration/", include("neglectweb.administration.urls")),
]
