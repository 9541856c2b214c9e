from django.urls import path

from eyeweb.jobs import api, views

urlpatterns = [
    path("jobs/", views.jobs, name="jobs"),
    path("datasets/<int:pk>/activity/", views.activity, name="activity"),
    path("api/jobs/", api.Jobs.as_view(), name="api-jobs"),
    path("api/jobs/<int:pk>/", api.OneJob.as_view(), name="api-job"),
    path("api/jobs/<int:pk>/cancel/", api.Cancel.as_view(), name="api-job-cancel"),
    path("api/jobs/<int:pk>/retry/", api.Retry.as_view(), name="api-job-retry"),
    path("api/workers/", api.Workers.as_view(), name="api-workers"),
]
