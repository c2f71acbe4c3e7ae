from django.urls import path

from neglectweb.trends import patient_views, report, ward_views

app_name = "trends"
urlpatterns = [
    path("", ward_views.ward_board, name="home"),
    path("wards/<uuid:ward_id>/", ward_views.ward_board, name="board"),
    path("wards/<uuid:ward_id>/summary/", ward_views.ward_summary, name="summary"),
    path("patients/<uuid:patient_id>/", patient_views.patient_page, name="patient"),
    path("patients/<uuid:patient_id>/compare/", patient_views.compare_page, name="compare"),
    path("patients/<uuid:patient_id>/report/", report.report, name="report"),
    path("sessions/<uuid:session_id>/", patient_views.session_page, name="session"),
]
