from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from neglectweb.accounts.rights import Right, needs

urlpatterns = [
    path(
        "sign-in/",
        needs(Right.PUBLIC)(LoginView.as_view(template_name="account/login.html")),
        name="account_login",
    ),
    path(
        "sign-out/", needs(Right.PUBLIC)(LogoutView.as_view(next_page="/")), name="account_logout"
    ),
]
