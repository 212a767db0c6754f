import base64
import hashlib
import re
from html.parser import HTMLParser

from hypothesis import given

from logmine.render import document as d
from logmine.render.charts import bar_length, plot_rates
from logmine.render.html import to_html, to_html_fragment
from tests.render.samples import everywhere, hostile_text


def elements(page):
    """Each element's name with the names of its attributes."""
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attrs: found.append((tag, [name for name, _ in attrs]))
    parser.feed(page)
    return found


def style_of(page):
    return re.search("<style>(.*)</style>", page, re.DOTALL)[1]


def point(position, rate, high):
    return d.RatePoint("day", position, rate, (0, high), "")


@given(hostile_text.filter(bool))
def test_logged_text_adds_no_element_or_attribute(text):
    page = to_html(everywhere(text))
    unbroken = re.sub(r'<span class="lm-whole">([\w-]+)</span>', r"\1", page)
    assert elements(unbroken) == elements(to_html(everywhere("word")))
    assert not {"\x1b", "\u202e"} & set(page)


def test_a_page_loads_nothing_and_allows_only_its_own_style():
    page = to_html(everywhere("word"))
    assert not {"script", "link", "img", "a"} & {tag for tag, _ in elements(page)}
    assert not {"src", "href", "style"} & {name for _, names in elements(page) for name in names}
    assert "url(" not in page
    digest = base64.b64encode(hashlib.sha256(style_of(page).encode()).digest()).decode()
    assert f"default-src 'none'; style-src 'sha256-{digest}'" in page


def test_home_folders_are_shortened_everywhere():
    assert "zelda" not in to_html(everywhere("/home/zelda/app"))


def test_a_page_shows_what_the_terminal_leaves_out():
    table = d.Table([d.Column("n")], [[f"row{n}"] for n in range(50)], d.Top(2, "logmine x"))
    page = to_html(d.Document([d.PageOnly([table])]))
    assert "row49" in page
    assert page.partition("<summary>42 more</summary>")[2].count("<tr>") == 42


def test_a_fragment_styles_only_itself_and_keeps_mathjax_out():
    fragment = to_html_fragment(everywhere("$a and $b"))
    rules = re.sub(r"/\*.*?\*/|\([^()]*\)", "", style_of(fragment))
    selectors = [s for rule in re.findall(r"([^{}]+)\{", rules) for s in rule.split(",")]
    assert all(s.strip().startswith((".logmine", "article.logmine", "@")) for s in selectors)
    assert "mathjax_ignore" in fragment
    assert "<body" not in fragment


def test_no_line_crosses_the_marker():
    points = [point(0, 0.2, 0.2), point(1, 0.1, 0.2), point(4, 0.0, 0.2)]
    plot = plot_rates(d.RateChart("", points, d.Marker("commit", 2)))
    assert [[(dot.x, dot.y) for dot in run] for run in plot.runs] == [
        [(4, 0), (27, 50)],
        [(96, 100)],
    ]
    assert plot.marker.position == 50
    assert [tick.label for tick in plot.grid] == ["0%", "5%", "10%", "15%", "20%"]


def test_one_uncertain_period_does_not_flatten_the_rest():
    points = [*(point(n, 0.05, 0.08) for n in range(7)), point(7, 0.9, 0.95)]
    plot = plot_rates(d.RateChart("", points))
    assert plot.grid[-1].label == "8%"
    assert (len(plot.runs[0]), [dot.is_cut_off for dot in plot.strays]) == (7, [True])


def test_the_scale_holds_an_interval_that_is_only_somewhat_wider():
    points = [*(point(n, 0.15, 0.2) for n in range(7)), point(7, 0.2, 0.42)]
    assert plot_rates(d.RateChart("", points)).grid[-1].label == "50%"


def test_a_lone_point_at_the_top_of_the_scale_is_drawn():
    (dot,) = plot_rates(d.RateChart("", [point(3, 1.0, 1.0)])).strays
    assert (dot.x, dot.y, dot.is_cut_off) == (50, 0, False)


def test_bars_share_one_scale_from_zero():
    groups = [d.BarGroup("", [d.Bar(n, "") for n in pair]) for pair in [(8, 0), (2, 4)]]
    chart = d.BarChart("", groups)
    assert [bar_length(bar, chart) for group in groups for bar in group.bars] == [100, 0, 25, 50]
