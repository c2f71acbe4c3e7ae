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
    path("", include("neglectweb.keeping.urls")),
    path("administration/", include("neglectweb.administration.urls")),
]

handler400 = "neglectweb.running.errors.bad_request"
handler403 = "neglectweb.running.errors.forbidden"
handler404 = "neglectweb.running.errors.not_found"
handler500 = "neglectweb.running.errors.failed"
