"""The page of --html, in headless Chromium."""

import os
import shutil

import pytest
from conftest import ROOT

webdriver = pytest.importorskip("selenium.webdriver")
from selenium.webdriver.support.wait import WebDriverWait  # noqa: E402

Keys = webdriver.Keys
MEAN = ROOT / "examples/race/mean_row.cpp"


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, path, place=""):
        self.browser.get("about:blank")
        self.browser.get(f"{path.as_uri()}{place}")
        return self.settle()

    def settle(self):
        shown = "return document.querySelector('main')?.dataset.shown === location.hash"
        WebDriverWait(self.browser, 60, 0.02).until(lambda browser: browser.execute_script(shown))
        assert self.browser.get_log("browser") == []
        return self

    def all(self, selector):
        return [one for one in self.browser.find_elements("css selector", selector) if one.is_displayed()]

    def texts(self, selector):
        return [one.text for one in self.all(selector)]

    def press(self, *keys):
        for key in keys:
            self.browser.switch_to.active_element.send_keys(key)
            self.settle()

    def click(self, selector):
        self.all(selector)[0].click()
        self.settle()


@pytest.fixture(scope="module", name="page")
def fixture_page():
    if not shutil.which("chromedriver"):
        pytest.skip("no Chromium")
    options = webdriver.ChromeOptions()
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update"
    for flag in [
        *flags.split(),
        "disable-sync",
        "window-size=1280,800",
        *(["no-sandbox"] if os.geteuid() == 0 else []),
    ]:
        options.add_argument(f"--{flag}")
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(options=options, service=service) as browser:
        yield Page(browser)


def made(aicsim, *words):
    run = aicsim(*words, "--html", "page.html")
    assert (aicsim.folder / "page.html").exists(), run.output
    return aicsim.folder / "page.html"


def test_a_repository_is_searched_and_filtered_by_keyboard(aicsim, page):
    page.open(made(aicsim, "check", MEAN, ROOT / "examples/add", ROOT / "examples/debug"))
    assert page.texts("header .badge") == ["1 faulty", "2 clean"] and len(page.all("aside nav a")) == 3
    page.press("/", "rms")
    assert page.texts("#matches") == ["1 of 3"]
    page.press(*[Keys.BACKSPACE] * 3, Keys.TAB, Keys.TAB, "race")
    assert [text.split()[0] for text in page.texts("aside nav a")] == ["mean_row.cpp"]
    page.press(Keys.TAB, Keys.ENTER)
    assert "may read total" in page.texts(".card h3")[0] and "instead of" in page.texts(".harm")[0]
    assert "set_flag(PIPE_MTE2, PIPE_V" in page.texts(".diff .added")[0]
    assert page.browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_both_ends_of_a_race_link_to_each_other(aicsim, page):
    page.open(made(aicsim, "run", MEAN, "--arg", "rows=1"))
    page.click(".citation a")
    assert "TMULS(mean, total" in page.texts(".listing .target")[0]
    page.press(Keys.TAB, Keys.ENTER)
    assert "TLOAD(total, first)" in page.texts(".listing .target")[0]
    assert int(page.texts(".target .cycles")[0]) > 0 and len(page.all(".unreached")) == 6
    page.click(".target + .annotation a")
    assert "TMULS" in page.texts(".listing .target")[0]


def test_the_charts_follow_the_keys_and_the_theme(aicsim, page):
    path = made(aicsim, "run", ROOT / "examples/debug/rms_norm.cpp")
    page.open(path, "#tab=memory").click("summary")
    assert page.texts("figcaption")[0].startswith("UB of AIV0") and "squares" in page.texts("details td")
    page.click("#tab-time")
    (canvas,) = page.all("canvas")
    whole = float(canvas.get_attribute("data-span"))
    canvas.send_keys("+", "n", Keys.DOWN)
    assert float(canvas.get_attribute("data-span")) == whole / 2 and page.texts(".tip")[0].startswith(
        "AIV0 V: TMUL"
    )
    page.press(Keys.ENTER)
    assert "TMUL(squares" in page.texts(".listing .target")[0]
    paper = page.all("body")[0].value_of_css_property("background-color")
    page.click("#theme")
    assert page.all("body")[0].value_of_css_property("background-color") != paper


def test_a_program_shows_its_tasks(aicsim, page):
    page.open(made(aicsim, "program", ROOT / "examples/decode_layer"), "#tab=tasks")
    page.all("canvas")[0].send_keys("n")
    assert page.texts(".tip")[0].startswith("task 1, rms_norm") and "decode.cpp:" in page.texts(".tip a")[0]


def test_a_sweep_marks_the_fastest(aicsim, page):
    page.open(made(aicsim, "sweep", MEAN, "--vary", "rows=1,4,2"))
    assert page.texts("tbody td:first-child") == ["1", "4", "2"] and page.texts(".target td")[0] == "2"


def test_merged_shards_keep_their_pictures(aicsim, page):
    for shard in (1, 2):
        made(aicsim, "check", MEAN, ROOT / "examples/add", "--shard", f"{shard}/2", "--json", f"{shard}.json")
    page.open(made(aicsim, "merge", "1.json", "2.json"), "#kernel=0&tab=time")
    assert len(page.all("aside nav a")) == 2 and len(page.all("canvas")) == 1


def test_source_text_and_names_stay_text(aicsim, page):
    trick = "</script><img src=x onerror=alert(1)><!--"
    path = aicsim.folder / "<b>&amp;<!--<script>.cpp"
    path.write_bytes(MEAN.read_bytes().replace(b"first);", f"first);  // {trick} ".encode() + b"\xff"))
    first = made(aicsim, "check", path.name, MEAN).read_bytes()
    assert made(aicsim, "check", path.name, MEAN).read_bytes() == first
    page.open(aicsim.folder / "page.html", "#kernel=1&tab=source")
    assert trick in page.texts(".listing")[0] and page.texts("h2 small") == [path.name]
    assert page.browser.find_elements("css selector", "img, b") == []


def test_a_million_instructions_make_a_small_page(aicsim, page):
    path = made(aicsim, "run", MEAN, "--arg", "rows=170000", "--values", "off")
    assert path.stat().st_size < 1 << 20
    assert (
        len(page.open(path, "#tab=time").all("canvas"))
        == len(page.open(path, "#tab=memory").all("canvas"))
        == 1
    )
