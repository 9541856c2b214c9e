from django.urls import path

from eyeweb.datasets import api, members, views

urlpatterns = [
    path("", views.datasets, name="datasets"),
    path("datasets/<int:pk>/settings/", views.settings, name="dataset-settings"),
    path("api/datasets/<int:pk>/members/", members.Members.as_view(), name="api-members"),
    path("api/datasets/<int:pk>/members/<int:user>/", members.Member.as_view(), name="api-member"),
    path("api/images/<int:pk>/picture/", api.Picture.as_view(), name="api-picture"),
]
