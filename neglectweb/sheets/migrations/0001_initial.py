import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("common", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Sheet",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=100)),
                (
                    "task",
                    models.CharField(
                        choices=[
                            ("cancellation", "Cancellation"),
                            ("auditory", "Auditory detection"),
                            ("tactile", "Tactile detection"),
                            ("perimetry", "Perimetry"),
                            ("bisection", "Line bisection"),
                        ],
                        max_length=20,
                    ),
                ),
                ("layout_json", models.TextField()),
                ("code", models.CharField(blank=True, max_length=12)),
                ("family", models.UUIDField(default=uuid.uuid4)),
                ("version", models.PositiveIntegerField(default=1)),
                ("listed", models.BooleanField(default=True)),
                ("retired", models.BooleanField(default=False)),
                ("printed", models.DateTimeField(null=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "picture",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="common.storedfile",
                    ),
                ),
            ],
        ),
    ]
