from django.urls import path

from neglectweb.accounts import signing_in, views

PROVIDER = {"provider_id": "hospital"}

# The names that begin with account_, mfa_ or openid_ are those that allauth looks for.
urlpatterns = [
    path("sign-in/", signing_in.sign_in, name="account_login"),
    path("sign-in/code/", signing_in.code, name="mfa_authenticate"),
    path("sign-in/oidc/", signing_in.to_provider, PROVIDER, "openid_connect_login"),
    path("sign-in/oidc/callback/", signing_in.from_provider, PROVIDER, "openid_connect_callback"),
    path("sign-out/", signing_in.sign_out, name="account_logout"),
    path("still-here/", signing_in.still_here, name="still_here"),
    path("welcome/<slug:key>/", signing_in.welcome, name="welcome"),
    path("account/", views.account, name="account"),
    path("account/password/", views.change_password, name="change_password"),
    path("account/second-factor/", views.add_second_factor, name="mfa_activate_totp"),
    path("account/second-factor/remove/", views.remove_second_factor, name="remove_second_factor"),
]
