from django.urls import path

from eyeweb.transfer import api, views

urlpatterns = [
    path("datasets/new/", views.new_dataset, name="new-dataset"),
    path("datasets/<int:pk>/imports/", views.imports, name="imports"),
    path("datasets/<int:pk>/export/", views.export, name="export"),
    path("imports/<int:pk>/", views.one_import, name="import"),
    path("api/datasets/", api.Datasets.as_view(), name="api-datasets"),
    path("api/datasets/<int:pk>/", api.OneDataset.as_view(), name="api-dataset"),
    path("api/datasets/<int:pk>/imports/", api.Imports.as_view(), name="api-imports"),
    path("api/datasets/<int:pk>/export/", api.Export.as_view(), name="api-export"),
    path("api/imports/<int:pk>/", api.OneImport.as_view(), name="api-import"),
    path("api/imports/<int:pk>/answer/", api.Answer.as_view(), name="api-import-answer"),
    path("api/imports/<int:pk>/problems/", api.Problems.as_view(), name="api-import-problems"),
]
