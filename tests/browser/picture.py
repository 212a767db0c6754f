"""Take the README's picture: the sample report in light, beside the comparison in dark."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

import logmine
from tests.browser.conftest import chromium
from tests.running import FIX, ROOT, SAMPLE_LOGS

WIDTH, HEIGHT = 720, 930


def screenshot(browser, page, scheme):
    metrics = {"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1.5, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.get(page.as_uri())
    return Image.open(io.BytesIO(browser.get_screenshot_as_png()))


if __name__ == "__main__":
    results = {
        "light": logmine.report("lql", logs=SAMPLE_LOGS, until="2026-04-29"),
        "dark": logmine.compare("lql", logs=SAMPLE_LOGS, at=FIX),
    }
    halves = []
    with TemporaryDirectory() as folder, chromium() as browser:
        for scheme, result in results.items():
            page = Path(folder, f"{scheme}.html")
            page.write_text(result.to_html(), encoding="utf-8")
            halves.append(screenshot(browser, page, scheme))
    left, right = halves
    picture = Image.new("RGB", (left.width + right.width, left.height))
    picture.paste(left)
    picture.paste(right, (left.width, 0))
    picture.save(ROOT / "docs" / "report.png", optimize=True)
