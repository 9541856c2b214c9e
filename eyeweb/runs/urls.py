from django.urls import path

from eyeweb.runs import api, views

urlpatterns = [
    path("datasets/<int:pk>/runs/", views.runs, name="runs"),
    path("api/methods/", api.Methods.as_view(), name="api-methods"),
    path("api/datasets/<int:pk>/runs/", api.DatasetRuns.as_view(), name="api-dataset-runs"),
    path("api/runs/", api.Runs.as_view(), name="api-runs"),
    path("api/runs/<int:pk>/", api.OneRun.as_view(), name="api-run"),
    path("api/runs/<int:pk>/top-up/", api.TopUp.as_view(), name="api-run-top-up"),
    path("api/runs/<int:pk>/predictions/", api.PredictionsFile.as_view(), name="api-run-predictions"),
    path("api/runs/<int:pk>/errors/", api.ErrorsFile.as_view(), name="api-run-errors"),
    path("api/runs/<int:pk>/manifest/", api.Manifest.as_view(), name="api-run-manifest"),
]
