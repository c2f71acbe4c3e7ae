from django.urls import path

from neglectweb.sheets import editing, views

app_name = "sheets"
urlpatterns = [
    path("sheets/", views.library, name="library"),
    path("sheets/print/", views.print_form, name="print"),
    path("sheets/add/picture/", editing.add_picture, name="add_picture"),
    path("sheets/add/file/", editing.add_file, name="add_file"),
    path("sheets/add/grid/", editing.add_grid, name="add_grid"),
    path("sheets/add/lines/", editing.add_lines, name="add_lines"),
    path("sheets/<uuid:sheet_id>/", views.sheet_page, name="sheet"),
    path("sheets/<uuid:sheet_id>/picture/", views.picture, name="picture"),
    path("sheets/<uuid:sheet_id>/thumbnail/", views.thumbnail, name="thumbnail"),
    path("sheets/<uuid:sheet_id>/sheet.pdf", views.pdf, name="pdf"),
    path("sheets/<uuid:sheet_id>/retire/", views.retire, name="retire"),
    path("sheets/<uuid:sheet_id>/edit/", editing.edit, name="edit"),
    path("sheets/<uuid:sheet_id>/edit/check/", editing.check, name="check"),
    path("sheets/<uuid:sheet_id>/edit/alike/", editing.alike, name="alike"),
]
