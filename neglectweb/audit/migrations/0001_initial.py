import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "__first__"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                ("actor", models.CharField(max_length=150)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("read", "Read"),
                            ("list", "Board or search"),
                            ("change", "Change"),
                            ("export", "Export"),
                            ("sign_in", "Sign-in"),
                        ],
                        max_length=10,
                    ),
                ),
                ("what", models.CharField(max_length=300)),
                ("patient_id", models.UUIDField(null=True)),
                ("subject_id", models.UUIDField(null=True)),
                ("list_id", models.UUIDField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["patient_id", "-id"], name="audit_entry_patient_6b05bc_idx"
                    ),
                    models.Index(fields=["list_id", "-id"], name="audit_entry_list_id_08b66d_idx"),
                    models.Index(fields=["user", "-id"], name="audit_entry_user_id_3361c5_idx"),
                    models.Index(fields=["action", "-id"], name="audit_entry_action_bf8bf2_idx"),
                    models.Index(fields=["time"], name="audit_entry_time_80e7f7_idx"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Listed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("list_id", models.UUIDField()),
                ("patient_id", models.UUIDField(db_index=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("list_id", "patient_id"), name="listed_once")
                ],
            },
        ),
    ]
