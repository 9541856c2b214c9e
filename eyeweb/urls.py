from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from eyeweb.web.health import healthz
from eyeweb.web.middleware import allow_inline_styles

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "api/docs/", allow_inline_styles(SpectacularSwaggerSplitView.as_view(template_name="api.html")), name="api-docs"
    ),
    path("", include("eyeweb.accounts.urls")),
    path("", include("eyeweb.datasets.urls")),
    path("", include("eyeweb.jobs.urls")),
    path("", include("eyeweb.transfer.urls")),
    path("", include("eyeweb.runs.urls")),
    path("", include("eyeweb.leaderboards.urls")),
    path("", include("eyeweb.trainings.urls")),
    path("", include("eyeweb.crops.urls")),
    path("", include("eyeweb.labeling.urls")),
]
