import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CropExport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField(default=uuid.uuid4)),
                ("centres", models.TextField()),
                ("size", models.PositiveSmallIntegerField()),
                ("to", models.CharField(max_length=4)),
                ("crop_count", models.PositiveIntegerField()),
                ("file_size", models.PositiveBigIntegerField(null=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="crop_exports", to="datasets.dataset"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="crop_export", to="jobs.job"
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
    ]
