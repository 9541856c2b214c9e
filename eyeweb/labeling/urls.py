from django.urls import path

from eyeweb.labeling.api import editor, images, labellings, versions
from eyeweb.labeling.views.editor import editor as editor_page
from eyeweb.labeling.views.gallery import findings, gallery
from eyeweb.labeling.views.versions import labelling
from eyeweb.labeling.views.versions import versions as versions_page

urlpatterns = [
    path("datasets/<int:pk>/", gallery, name="gallery"),
    path("datasets/<int:pk>/findings/", findings, name="findings"),
    path("datasets/<int:pk>/label/", editor_page, name="editor"),
    path("datasets/<int:pk>/versions/", versions_page, name="versions"),
    path("labellings/<int:pk>/", labelling, name="labelling"),
    path("api/datasets/<int:pk>/labellings/", labellings.Labellings.as_view(), name="api-labellings"),
    path("api/labellings/<int:pk>/", labellings.OneLabelling.as_view(), name="api-labelling"),
    path("api/datasets/<int:pk>/images/", images.Images.as_view(), name="api-images"),
    path("api/datasets/<int:pk>/sheets/", editor.Sheets.as_view(), name="api-sheets"),
    path("api/datasets/<int:pk>/claims/", editor.Claim.as_view(), name="api-claims"),
    path("api/datasets/<int:pk>/suggestions/", editor.SuggestAll.as_view(), name="api-suggest-all"),
    path("api/datasets/<int:pk>/versions/", versions.Versions.as_view(), name="api-versions"),
    path("api/datasets/<int:pk>/differences/", versions.Differences.as_view(), name="api-differences"),
    path("api/images/<int:pk>/", images.OneImage.as_view(), name="api-image"),
    path("api/images/<int:pk>/label/", images.ImageLabel.as_view(), name="api-label"),
    path("api/images/<int:pk>/history/", images.History.as_view(), name="api-history"),
    path("api/images/<int:pk>/suggestion/", editor.Suggest.as_view(), name="api-suggestion"),
    path("api/images/<int:pk>/snap/", editor.Snap.as_view(), name="api-snap"),
    path("api/images/<int:pk>/opinions/", editor.Opinions.as_view(), name="api-opinions"),
]
