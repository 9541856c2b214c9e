from django.urls import path

from eyeweb.datasets import api, views

urlpatterns = [
    path("", views.datasets, name="datasets"),
    path("datasets/<int:pk>/settings/", views.settings, name="dataset-settings"),
    path("api/images/<int:pk>/picture/", api.Picture.as_view(), name="api-picture"),
]
