import pytest


@pytest.fixture(autouse=True)
def english_computer(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
