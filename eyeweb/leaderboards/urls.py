from django.urls import path

from eyeweb.leaderboards import api, inspection, views

urlpatterns = [
    path("datasets/<int:pk>/leaderboard/", views.leaderboard, name="leaderboard"),
    path("datasets/<int:pk>/compare/", inspection.compare, name="compare"),
    path("runs/<int:pk>/", inspection.results, name="results"),
    path("runs/<int:pk>/images/", inspection.cases, name="cases"),
    path("runs/<int:pk>/images/<int:image>/", inspection.case, name="case"),
    path("public/<uuid:key>/", views.public_leaderboard, name="public-leaderboard"),
    path("methods/", views.overview, name="overview"),
    path("try/", views.try_it, name="try"),
    path("api/datasets/<int:pk>/leaderboard/", api.Leaderboard.as_view(), name="api-leaderboard"),
    path("api/datasets/<int:pk>/leaderboard/table/", api.TableFile.as_view(), name="api-leaderboard-table"),
    path("api/datasets/<int:pk>/compare/", api.Compare.as_view(), name="api-compare"),
    path("api/datasets/<int:pk>/publication/", api.Publication.as_view(), name="api-publication"),
    path("api/overview/", api.Overview.as_view(), name="api-overview"),
    path("api/try/", api.Try.as_view(), name="api-try"),
]
