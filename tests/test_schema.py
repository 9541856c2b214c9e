from django.core.management import call_command


def test_the_openapi_schema_is_valid_and_complete(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/images/{id}/label/" in (tmp_path / "schema.yml").read_text()


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")
