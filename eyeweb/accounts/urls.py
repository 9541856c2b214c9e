from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from eyeweb.accounts import api, views

urlpatterns = [
    path("login/", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("join/<uidb64>/<token>/", views.Join.as_view(), name="join"),
    path("account/", views.account, name="account"),
    path("api/account/password/", api.Password.as_view(), name="api-password"),
    path("api/account/token/", api.MyToken.as_view(), name="api-token"),
    path("api/people/", api.People.as_view(), name="api-people"),
    path("api/people/<int:pk>/", api.Person.as_view(), name="api-person"),
    path("api/people/<int:pk>/link/", api.ResetLink.as_view(), name="api-person-link"),
]
