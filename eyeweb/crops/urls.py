from django.urls import path

from eyeweb.crops import api, views

urlpatterns = [
    path("datasets/<int:pk>/crops/", views.crops, name="crops"),
    path("api/datasets/<int:pk>/crops/", api.CropExports.as_view(), name="api-crop-exports"),
    path("api/crops/<int:pk>/", api.OneCropExport.as_view(), name="api-crop-export"),
    path("api/crops/<int:pk>/file/", api.CropFile.as_view(), name="api-crop-file"),
    path("api/images/<int:pk>/crop/", api.Square.as_view(), name="api-square"),
]
