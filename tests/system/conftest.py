import pytest

from tests.system.services import NotInstalled


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    try:
        return (yield)
    except NotInstalled as missing:
        pytest.skip(str(missing))
