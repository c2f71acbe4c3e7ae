import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("common", "0001_initial"),
        ("patients", "0001_initial"),
        ("sheets", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("time", models.DateTimeField()),
                ("examiner", models.CharField(blank=True, max_length=150)),
                (
                    "field_defect",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Not recorded"),
                            ("none", "None"),
                            ("left", "Left"),
                            ("right", "Right"),
                        ],
                        max_length=20,
                        verbose_name="visual field defect",
                    ),
                ),
                (
                    "glasses",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Not recorded"),
                            ("not_needed", "Not needed"),
                            ("worn", "Worn"),
                            ("not_worn", "Needed but not worn"),
                        ],
                        max_length=20,
                        verbose_name="glasses",
                    ),
                ),
                (
                    "hand",
                    models.CharField(
                        blank=True,
                        choices=[("", "Not recorded"), ("right", "Right"), ("left", "Left")],
                        max_length=20,
                        verbose_name="hand used",
                    ),
                ),
                (
                    "cueing",
                    models.CharField(
                        blank=True,
                        choices=[("", "Not recorded"), ("none", "None"), ("given", "Cues given")],
                        max_length=20,
                        verbose_name="cueing",
                    ),
                ),
                (
                    "alertness",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Not recorded"),
                            ("alert", "Alert"),
                            ("tired", "Tired"),
                            ("drowsy", "Drowsy"),
                        ],
                        max_length=20,
                        verbose_name="alertness",
                    ),
                ),
                ("note", models.TextField(blank=True, max_length=2000)),
                (
                    "patient",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sessions",
                        to="patients.patient",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("number", models.PositiveIntegerField()),
                (
                    "step",
                    models.CharField(
                        choices=[
                            ("entered", "Entered"),
                            ("corrected", "Corrected"),
                            ("moved", "Moved from another patient"),
                            ("session_corrected", "Session details corrected"),
                            ("struck_out", "Struck out"),
                            ("reinstated", "Reinstated"),
                            ("rescored", "Rescored"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=500)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("scored", "Scored"),
                            ("not_testable", "Not testable"),
                            ("struck_out", "Struck out"),
                        ],
                        max_length=20,
                    ),
                ),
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
                (
                    "medium",
                    models.CharField(
                        choices=[("paper", "Paper"), ("screen", "Screen"), ("other", "Other")],
                        max_length=10,
                    ),
                ),
                ("label", models.CharField(max_length=150)),
                ("not_testable", models.CharField(blank=True, max_length=500)),
                ("responses_json", models.TextField(blank=True)),
                ("result_json", models.TextField(blank=True)),
                ("scorer_version", models.CharField(blank=True, max_length=20)),
                ("verdict", models.CharField(blank=True, max_length=20)),
                ("severity", models.FloatField(null=True)),
                ("severity_low", models.FloatField(null=True)),
                ("severity_high", models.FloatField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sheet",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="sheets.sheet",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="common.storedfile",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="assessments.session",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Test",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                (
                    "current",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="assessments.revision",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tests",
                        to="assessments.session",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="revision",
            name="test",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="revisions",
                to="assessments.test",
            ),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(fields=["patient", "time"], name="assessments_patient_87057d_idx"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("test", "number"), name="revision_number"),
        ),
    ]
