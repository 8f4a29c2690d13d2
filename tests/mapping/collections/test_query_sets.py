"""Django's lazy lists."""

from collections.abc import Iterable
from typing import Any

import django
import pytest
from django.conf import settings
from django.db import connection, models

from shapeshift import Surrogate
from tests.support import wire


@pytest.fixture(scope="module")
def notes():
    settings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}})
    django.setup()

    class Note(models.Model):
        number = models.IntegerField()

        class Meta:
            app_label = "notes"

    with connection.schema_editor() as editor:
        editor.create_model(Note)
    Note.objects.create(number=5)
    yield Note.objects
    connection.connection.close()


def test_a_query_set_is_an_iterable(make, notes):
    s = make(converters=[Surrogate(notes.model, int, lambda note: note.number, notes.model)])
    assert wire(s, notes.values_list("number", flat=True), Iterable[int]) == [5]
    assert wire(s, notes.all(), Iterable[notes.model]) == wire(s, notes.all(), Any) == [5]
    assert wire(s, notes.values("number")) == [{"number": 5}]
