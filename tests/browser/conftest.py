"""Real browsers, for `make browser`. One whose driver is not on PATH is skipped."""

import os
import shutil
import sys

import pytest
from selenium import webdriver

# With these, Chromium asks nothing of the network.
CHROMIUM = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update",
]  # fmt: skip


def installed(*names):
    """Selenium would download a driver or a browser whose path it is not given."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]}")


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = installed("chromium", "chromium-browser", "google-chrome")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in CHROMIUM + ["--no-sandbox"] * is_root:
        options.add_argument(argument)
    return webdriver.Chrome(options, webdriver.ChromeService(installed("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox", "firefox-esr")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver")))


def webkit():
    service = webdriver.WebKitGTKService(installed("WebKitWebDriver"))
    if sys.platform != "linux" or "DISPLAY" not in os.environ:
        pytest.skip("WebKitGTK needs a display, such as xvfb-run's")
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="session", params=[chromium, firefox, webkit])
def browser(request, session_home):
    with request.param() as driver:
        driver.set_window_size(1400, 1000)
        yield driver
