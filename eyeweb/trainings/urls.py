from django.urls import path

from eyeweb.trainings import api, views

urlpatterns = [
    path("datasets/<int:pk>/trainings/", views.trainings, name="trainings"),
    path("datasets/<int:pk>/reproduction/", views.reproduction, name="reproduction"),
    path("trainings/<int:pk>/", views.training, name="training"),
    path("api/datasets/<int:pk>/trainings/", api.Trainings.as_view(), name="api-trainings"),
    path("api/datasets/<int:pk>/reproduction/", api.Reproduction.as_view(), name="api-reproduction"),
    path("api/trainings/<int:pk>/", api.OneTraining.as_view(), name="api-training"),
    path("api/trainings/<int:pk>/curves/", api.Curves.as_view(), name="api-training-curves"),
    path("api/trainings/<int:pk>/model/", api.Weights.as_view(), name="api-training-model"),
]
