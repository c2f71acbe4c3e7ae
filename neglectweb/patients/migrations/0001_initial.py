import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Patient",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("record_number", models.CharField(max_length=50)),
                ("family_name", models.CharField(blank=True, max_length=100)),
                ("given_name", models.CharField(blank=True, max_length=100)),
                ("birth_date", models.DateField(blank=True, null=True)),
                ("onset_date", models.DateField(blank=True, null=True)),
                (
                    "lesion_side",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Not recorded"),
                            ("right", "Right hemisphere"),
                            ("left", "Left hemisphere"),
                            ("both", "Both hemispheres"),
                        ],
                        max_length=5,
                    ),
                ),
                ("simulated", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
                ("record_key", models.TextField(unique=True)),
                ("search_text", models.TextField()),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="duplicates",
                        to="patients.patient",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Amendment",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("what", models.CharField(max_length=100)),
                ("detail", models.TextField()),
                ("reason", models.CharField(blank=True, max_length=500)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="amendments",
                        to="patients.patient",
                    ),
                ),
            ],
            options={
                "ordering": ["-created"],
            },
        ),
        migrations.CreateModel(
            name="Ward",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=100, unique=True)),
                ("is_open", models.BooleanField(default=True, verbose_name="takes new patients")),
                (
                    "staff",
                    models.ManyToManyField(
                        blank=True, related_name="wards", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Stay",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField(null=True)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="stays",
                        to="patients.patient",
                    ),
                ),
                (
                    "ward",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="stays",
                        to="patients.ward",
                    ),
                ),
            ],
            options={
                "ordering": ["start", models.OrderBy(models.F("end"), nulls_last=True)],
            },
        ),
        migrations.AddIndex(
            model_name="patient",
            index=models.Index(fields=["birth_date"], name="patients_pa_birth_d_51eba5_idx"),
        ),
        migrations.AddIndex(
            model_name="patient",
            index=models.Index(fields=["search_text"], name="patients_pa_search__05c6aa_idx"),
        ),
        migrations.AddIndex(
            model_name="stay",
            index=models.Index(fields=["ward", "end"], name="patients_st_ward_id_8f6acb_idx"),
        ),
        migrations.AddConstraint(
            model_name="stay",
            constraint=models.UniqueConstraint(
                condition=models.Q(("end", None)), fields=("patient",), name="one_open_stay"
            ),
        ),
        migrations.AddConstraint(
            model_name="stay",
            constraint=models.CheckConstraint(
                condition=models.Q(("end__gte", models.F("start"))), name="stay_ends_after_start"
            ),
        ),
    ]
