from oddsmith.report.document import Bullets, Document, Picture, Section
from oddsmith.report.render import as_html, as_markdown
from oddsmith.report.table import Table

MARKUP = '<b x="1">R&D | 5% of $a_b$</b>'
TABLE = Table(MARKUP, ["Name", MARKUP], [[MARKUP, "∞"]])
DOCUMENT = Document(
    MARKUP,
    MARKUP,
    MARKUP,
    [Section(MARKUP, [MARKUP, Bullets([MARKUP]), TABLE, Picture("a", MARKUP)])],
)


def test_text_stays_text_in_html(tmp_path):
    (tmp_path / "a.svg").write_text("<svg/>")
    page = as_html(DOCUMENT, [tmp_path / "a.svg"])
    assert "<b " not in page
    assert page.count("&lt;b x=&#34;1&#34;&gt;R&amp;D") == 12
    assert 'src="data:image/svg+xml;base64,PHN2Zy8+"' in page


def test_text_stays_text_in_the_links_to_sections():
    page = as_html(Document("", "", "", [Section(MARKUP, [])] * 2), [])
    links = page.partition("<nav>")[2].partition("</nav>")[0]
    assert links.count("&lt;b x=&#34;1&#34;&gt;R&amp;D") == 2


def test_text_stays_text_in_markdown():
    escaped = r'\<b x="1"\>R\&D \| 5% of \$a_b\$\</b\>'
    assert TABLE.markdown().splitlines()[2:] == [
        f"| Name | {escaped} |",
        "| :-- | --: |",
        f"| {escaped} | ∞ |",
    ]
    assert as_markdown(DOCUMENT).count(escaped) == 10


def test_text_stays_text_in_latex():
    assert (
        r"R\&D \textbar{} 5\% of \$a\_b\$\textless{}/b\textgreater{} & $\infty$ \\" in TABLE.latex()
    )
