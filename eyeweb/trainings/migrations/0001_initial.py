import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
        ("jobs", "0001_initial"),
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Training",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField(default=uuid.uuid4)),
                ("settings", models.JSONField()),
                ("image_count", models.PositiveIntegerField()),
                ("suite", models.UUIDField(null=True)),
                ("note", models.TextField(blank=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trainings", to="datasets.dataset"
                    ),
                ),
                ("job", models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="jobs.job")),
                (
                    "model",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="runs.trainedmodel"
                    ),
                ),
                ("runs", models.ManyToManyField(related_name="+", to="runs.run")),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
    ]
