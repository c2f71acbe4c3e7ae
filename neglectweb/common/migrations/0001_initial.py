import uuid

import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="SiteSettings",
            fields=[
                ("id", models.SmallIntegerField(default=1, primary_key=True, serialize=False)),
                (
                    "hospital",
                    models.CharField(
                        blank=True, max_length=100, verbose_name="name of the hospital or unit"
                    ),
                ),
                (
                    "alpha",
                    models.FloatField(
                        choices=[(0.05, "5%"), (0.02, "2%")],
                        default=0.05,
                        help_text="How often a patient without neglect may get a verdict of neglect by chance.",
                        verbose_name="significance level",
                    ),
                ),
                (
                    "retest_days",
                    models.PositiveSmallIntegerField(
                        default=7,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(365),
                        ],
                        verbose_name="days until a retest is due",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=255)),
                ("media_type", models.CharField(max_length=100)),
                ("data", models.BinaryField()),
            ],
        ),
    ]
