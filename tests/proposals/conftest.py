import pytest

import negolog


@pytest.fixture(scope="session")
def seller(examples):
    return negolog.load_agent(examples / "camera/seller.lp")


@pytest.fixture(scope="session")
def buyer(examples):
    return negolog.load_agent(examples / "camera/buyer.lp")
