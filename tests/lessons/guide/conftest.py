import pytest


@pytest.fixture
def student(tab):
    return lambda link: tab(link).send("guide:recall")
