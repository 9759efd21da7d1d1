"""Which text is judged, and whose it is taken to be."""

import re
import textwrap
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from harness.browser import EXTENSION
from harness.documents import p, page
from harness.site import Resource
from harness.texts import AI, FRENCH, HUMAN
from harness.waiting import until

PAGES = """archive-of-our-own blogger google-sre-book-1 ietf-1 lemonde-1
lifehacker-post-comment-load lwn-1 mathjax medium-1 spiceworks v8-blog wikipedia""".split()
COMMENTS = {"lifehacker-post-comment-load": "article.js_reply .reply-content p"}
SHADOW = f"<div><template shadowrootmode=open>{p(AI[0])}<slot></slot></template>{p(AI[1])}</div>"
FIND = """
return import(`${location.origin}/page/finder.js`).then(({ Finder }) => {
  for (const steps = new Finder(null).find(); ; ) {
    const { done, value } = steps.next();
    if (done) return value.posts.flatMap((post) => post.paragraphs.map((p) => p.text)).join(" ");
  }
});
"""
WRAPPED = "\n\n".join(textwrap.fill(text) for text in AI[:2])


def words(text):
    return re.findall(r"\w+", text)


@pytest.mark.parametrize(
    "resource",
    [
        page(f"<div>{AI[0]}</div><div>{AI[1]}</div>"),
        page(f"<div>{AI[0]}<br><br>{AI[1]}</div>"),
        page(f"<ul><li>{AI[0]}<li>{AI[1]}</ul>"),
        page(f"<table><tr><td>{AI[0]}<td>{AI[1]}</table>"),
        page(f"<pre>{WRAPPED}</pre>"),
        Resource(WRAPPED, "text/plain"),
        page(SHADOW),
        page(f'{p(AI[0])}<iframe width=600 height=300 srcdoc="{p(AI[1])}"></iframe>'),
    ],
    ids="div br list table pre txt shadow frame".split(),
)
def test_prose_is_found_in_every_layout(browser, site, resource):
    browser.check(site.add(resource))
    assert sorted(map(words, browser.tints()["ai"])) == sorted(map(words, AI[:2]))
    until(lambda: len(browser.chips()) == 2)


def test_what_is_not_the_author_s_prose_is_left_out(browser, site):
    aside = AI[2]
    body = f"""{p(AI[0])}<nav>{p(aside)}</nav><blockquote>{p(aside)}</blockquote>
    <pre><code>{aside}</code></pre><p hidden>{aside}</p><p style="opacity: 0">{aside}</p>
    <details><summary>More</summary>{p(aside)}</details><textarea>{aside}</textarea>
    <div contenteditable>{aside}</div><input type=password value="{aside}">{p(FRENCH)}"""
    browser.check(site.add(page(body)))
    assert browser.tinted() == AI[0]
    notes = browser.text(".summary")
    assert "1 quoted" in notes and "1 of code" in notes and "1 in French" in notes


def test_markup_inside_a_sentence_is_not_scored_and_does_not_split_it(browser, site):
    opening, ending = AI[0].split(" graph ")
    inside = """ <math><mi>qqq</mi></math> <span class=katex><span>qqq</span></span>
    <mjx-container>qqq</mjx-container> <code>qqq</code><sup><a href="#n">[3]</a></sup> """
    browser.check(site.add(page(f"<p>{opening}{inside}{ending}</p>")))
    assert words(browser.tinted("ai")) == words(f"{opening} {ending}")
    assert len(until(browser.chips)) == 1


def test_late_text_is_found(browser, site):
    browser.check(site.add(page(p(HUMAN[0]))))
    browser.run("document.body.insertAdjacentHTML('beforeend', arguments[0])", p(AI[0]))
    until(lambda: browser.tinted("ai") == AI[0])


@pytest.mark.parametrize(
    "swap", ["frames[0].location = next", "frames[0].document.body.innerHTML = html"]
)
def test_a_frame_s_next_submission_replaces_the_marks(browser, site, swap):
    first, second = site.add(p(AI[0])), site.add(p(HUMAN[0]))
    browser.check(site.add(page(f"<iframe width=600 height=400 src={first}></iframe>")))
    assert browser.tinted("ai") == AI[0]
    browser.run(f"const [next, html] = arguments; {swap}", second, p(HUMAN[0]))
    until(lambda: browser.tinted() == HUMAN[0] and not browser.tinted("ai"))
    until(lambda: [chip.get_attribute("aria-label")[:7] for chip in browser.chips()] == ["No sign"])


def test_another_site_s_frame_is_read_if_allowed_and_offered_if_not(browser, site):
    allowed = site.add(page(p(AI[0]), "body {margin: 8px; width: 400px}"), host="127.0.0.1")
    other = site.add(p(AI[1]), host="other.localhost")
    frames = "".join(
        f"<iframe width=700 height=380 src={src}></iframe>" for src in (allowed, other)
    )
    browser.check(site.add(page(frames)))
    assert "Allow reading the frame from other.localhost" in browser.text(".summary")
    browser.driver.switch_to.frame(0)
    until(lambda: browser.tinted("ai") == AI[0])


@pytest.mark.parametrize(
    "post",
    [
        "<article><h3>{name}</h3><p>{text}</p></article>",
        "<div class=comment><b class=author>{name}</b><p>{text}</p></div>",
        "<h3>{name}</h3><p>{text}</p>",
    ],
)
def test_posts_are_judged_apart(browser, site, post):
    # Each of the last two is too short alone, and they would be joined if they had one author.
    short = [" ".join(text.split()[:24]) + "." for text in AI[2:]]
    texts = [AI[0], HUMAN[0], *short]
    body = "".join(post.format(name=f"Reviewer {n}", text=text) for n, text in enumerate(texts, 1))
    assert browser.check(site.add(page(body))) == "1 of 2 posts flagged"
    assert sorted(browser.tinted().split()) == sorted(f"{AI[0]} {HUMAN[0]}".split())
    assert re.match(r"Reviewer 1\s+Likely AI.*\s+Reviewer 2\s+No sign", browser.text(".posts"))


def test_results_do_not_depend_on_scroll_order(browser, site, server):
    texts = [part for text in HUMAN + AI for part in re.split(r"(?<=\.) (?=[A-Z])", text)]
    address = site.add(page(p(*texts), "p { margin: 60px 0 }"))
    results = server.detect(paragraphs=texts)["paragraphs"]
    assert any(result.get("judged_with") for result in results)
    for top in (0, 9000):
        browser.open(address)
        browser.run("scrollTo(0, arguments[0])", top)
        browser.press_button()
        browser.finished()
        marked = {text: verdict for verdict, own in browser.tints().items() for text in own}
        assert marked == {texts[r["index"]]: r["verdict"] for r in results if "reason" not in r}


def test_a_post_of_several_sections_matches_the_api(browser, site, server):
    # Headings fill the first section, up to short paragraphs on both sides of its end.
    short = re.split(r"(?<=\.) (?=[A-Z])", " ".join(AI[:2]))
    texts = [f"Part {number}" for number in range(197)] + short
    results = server.detect(paragraphs=texts)["paragraphs"]
    browser.check(site.add(page(p(*texts))))
    marked = {text: verdict for verdict, own in browser.tints().items() for text in own}
    assert marked == {texts[r["index"]]: r["verdict"] for r in results if "reason" not in r} != {}


@pytest.mark.parametrize("name", PAGES)
def test_real_pages_prose_and_comments_are_found(browser, site, shared, name):
    source = (shared / f"pages/{name}.html").read_text()
    # The finder alone, loaded by the page, so that no time goes on judging.
    for path in EXTENSION.glob("*/*.js"):
        site.add(Resource(path.read_text(), "text/javascript"), f"/{path.parent.name}/{path.name}")
    browser.open(site.add(source))
    found = Counter(words(browser.run(FIND)))
    article = BeautifulSoup((shared / f"pages/{name}.article.html").read_text(), "lxml")
    wanted = [article.select("p, pre" if name == "ietf-1" else "p")]
    if name in COMMENTS:
        wanted.append(BeautifulSoup(source, "lxml").select(COMMENTS[name]))
    for paragraphs in wanted:
        own = [words(each.text) for each in paragraphs if not each.find_parent("blockquote")]
        expected = Counter(word for each in own if len(each) >= 12 for word in each)
        assert (expected & found).total() / expected.total() >= 0.95
