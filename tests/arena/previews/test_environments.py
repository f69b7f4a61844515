"""Each environment in Chromium: click or type, and then see the change."""

import tomllib
from importlib import resources

import msgspec
import pytest
from browser import chromium, page  # noqa: F401
from playwright.sync_api import expect
from support import wait_until

from codetrial.arena.previews.events import Event
from codetrial.arena.previews.policy import FRAME_SANDBOX

BLUE = "rgb(59, 130, 246)"


@pytest.fixture
def show(page, run):  # noqa: F811
    """Frames a preview as the arena does, and gives the program's document."""

    def show(*reply):
        preview = run(*reply)
        page.set_content(
            "<script>events = []; onmessage = ({data}) => events.push(data.event)</script>"
            f'<iframe src="{preview.address}" sandbox="{FRAME_SANDBOX}" '
            "width=900 height=640 frameborder=0>"
        )
        return page.frame_locator("iframe").frame_locator("iframe")

    return show


def events(page, last):  # noqa: F811
    page.wait_for_function("last => events.some((event) => event.type === last)", arg=last)
    return {each.type: each for each in msgspec.convert(page.evaluate("events"), list[Event])}


def test_core_web(show):
    markup = '<link rel="stylesheet" href="/main.css"><button>0</button>'
    markup += '<img src="/api/placeholder/40/30">'
    script = (
        "document.querySelector('button').onclick = ({target}) => {\n"
        "  localStorage.setItem('n', Number(localStorage.getItem('n')) + 1);\n"
        "  target.textContent = localStorage.n; };"
    )
    app = show("html", markup, f"```css\nbutton {{ color: {BLUE} }}\n```\n```js\n{script}\n```")
    app.get_by_role("button").click(click_count=2)
    expect(app.get_by_role("button")).to_have_text("2")
    expect(app.get_by_role("button")).to_have_css("color", BLUE)
    expect(app.locator("img")).to_have_js_property("naturalWidth", 40)


def test_a_copy_button_is_no_error(show):
    app = show(
        "html", "<button onclick='navigator.clipboard.writeText(1).then(() => this.append(2))'>"
    )
    app.get_by_role("button").click()
    expect(app.get_by_role("button")).to_have_text("2")


def test_a_page_finds_its_files_in_whatever_folder_it_looks(show):
    markup = '<link rel="stylesheet" href="css/look.css"><p></p>'
    markup += '<script type="module" src="js/main.js"></script>'
    files = {
        "look.css": f"p {{ color: {BLUE} }}",
        "words.js": "export default 'Found'",
        "src/main.js": "import word from './words.js'; document.querySelector('p').append(word)",
    }
    app = show("html", markup, "".join(f"```{n}\n{code}\n```\n" for n, code in files.items()))
    expect(app.get_by_text("Found")).to_have_css("color", BLUE)


def test_what_the_visitor_does_is_posted_to_the_parent(page, show):  # noqa: F811
    app = show("html", '<body style="margin:0;height:3000px" onclick="missing()">')
    events(page, "load")
    app.locator("body").click(position={"x": 30, "y": 20})
    page.keyboard.press("a")
    app.locator("body").evaluate("() => scrollTo(0, 120)")
    page.locator("iframe").evaluate("frame => frame.width = 500")
    events(page, "scroll")
    seen = events(page, "resize")
    assert (seen["click"].x, seen["click"].y, seen["keydown"].key) == (30, 20, "a")
    assert (seen["scroll"].scroll_top, seen["resize"].width) == (120, 500)
    assert "missing is not defined" in seen["captureError"].error
    expect(page.frame_locator("iframe").get_by_role("alert")).to_contain_text("missing")
    page.problems.clear()


def test_markdown(show):
    app = show("markdown", "# Title\n\n<details><summary>More</summary>\n\n**Hidden**\n</details>")
    expect(app.get_by_role("heading")).to_have_text("Title")
    app.get_by_text("More").click()
    expect(app.locator("strong")).to_be_visible()


def test_react(npm, show):
    code = """
import { useState } from "react";
import Label from "./Label";
export default function App() {
  const [count, setCount] = useState<number>(0);
  const style = count ? "bg-blue-500" : "";
  return <button className={style} onClick={() => setCount(count + 1)}><Label n={count} /></button>;
}"""
    app = show("tsx", code, "Label.jsx\n```jsx\nexport default ({ n }) => <>It's {n}</>\n```")
    app.get_by_role("button", name="It's 0").click()
    expect(app.get_by_role("button", name="It's 1")).to_have_css("background-color", BLUE)


@pytest.mark.thorough
def test_routes_and_the_icons_of_brands(npm, show):
    code = """
import { BrowserRouter, Link, Route, Routes } from "react-router-dom";
import { Github } from "lucide-react";
export default () => <BrowserRouter><Routes>
  <Route path="/" element={<Link to="/code">Go</Link>} />
  <Route path="/code" element={<Github />} />
</Routes></BrowserRouter>"""
    app = show("jsx", code)
    app.get_by_role("link").click()
    expect(app.locator("svg")).to_be_visible()


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("export default () => <p>a</b>", "Expected corresponding JSX closing tag"),
        ("import pad from 'left-pad'\nexport default () => <p>{pad(1)}</p>", "allow list"),
    ],
)
def test_a_component_that_does_not_build_says_why(npm, page, show, code, said):  # noqa: F811
    show("jsx", code)
    assert said in events(page, "captureError")["captureError"].error
    page.problems.clear()


def test_vue(npm, show):
    code = """
<script setup lang="ts">
import { ref } from "vue";
const name = ref<string>("");
</script>
<template><input v-model="name"><p class="text-blue-500">Hello {{ name }}</p></template>
<style scoped>p { font-size: 33px; }</style>"""
    app = show("vue", code)
    app.get_by_role("textbox").fill("Ada")
    expect(app.get_by_text("Hello Ada")).to_have_css("color", BLUE)
    expect(app.get_by_text("Hello Ada")).to_have_css("font-size", "33px")


def test_mermaid(npm, show):
    diagram = show("mermaid", "graph LR\nA[Start] --> B[Finish]").locator("pre[data-processed] svg")
    expect(diagram).to_contain_text("Finish")
    before = diagram.bounding_box()["width"]
    diagram.click()
    assert diagram.bounding_box()["width"] > 1.5 * before


def test_streamlit(show):
    code = "import streamlit as st\nst.write('Hello', st.text_input('Name').upper())"
    app = show("python", code)
    app.get_by_label("Name").fill("Ada")
    app.get_by_label("Name").press("Enter")
    expect(app.get_by_text("Hello ADA")).to_be_visible()


def test_gradio(page, show):  # noqa: F811
    code = """
import gradio as gr
demo = gr.Interface(str.upper, gr.Textbox(label="Name"), gr.Textbox(label="Shout"))
if __name__ == "__main__":
    demo.launch(server_port=7860, share=True)"""
    app = show("python", code)
    app.get_by_label("Name").fill("Ada")
    app.get_by_role("button", name="Submit").click()
    expect(app.get_by_label("Shout")).to_have_value("ADA")
    # Gradio's page links to fonts and a script elsewhere, which are blocked.
    page.problems[:] = [text for text in page.problems if "Content Security Policy" not in text]


def test_pygame(page, show):  # noqa: F811
    code = """
import asyncio, pygame
async def main():
    screen, clock, colour = pygame.display.set_mode((1800, 100)), pygame.time.Clock(), "red"
    while True:
        for event in pygame.event.get():
            if event.type == pygame.MOUSEBUTTONDOWN and abs(event.pos[0] - 200) < 3:
                colour = "green"
        screen.fill("blue" if pygame.key.get_pressed()[pygame.K_LEFT] else colour)
        pygame.display.update()
        clock.tick(10)
        await asyncio.sleep(0)
asyncio.run(main())"""
    canvas = show("python", code).locator("canvas")

    def wait_for(channel):
        pixel = "canvas => [...canvas.getContext('2d').getImageData(5, 5, 1, 1).data]"
        wait_until(lambda: canvas.evaluate(pixel)[channel] > 200)

    wait_for(0)
    # The frame is half as wide as the game.
    canvas.click(position={"x": 100, "y": 10})
    wait_for(1)
    page.keyboard.down("ArrowLeft")
    wait_for(2)
    page.keyboard.up("ArrowLeft")
    wait_for(1)


def test_the_interpreter(show):
    button = "<button onclick=this.append(42)>n=</button>"
    code = f"""
print("done")
open("dot.svg", "w").write('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
open("chart.html", "w").write("{button}")
raise SystemExit(4)"""
    app = show("python", code)
    expect(app.get_by_role("status")).to_have_text("The program exited with status 4.")
    expect(app.locator("pre")).to_have_text("done")
    expect(app.get_by_alt_text("dot.svg")).to_have_js_property("naturalWidth", 9)
    chart = app.frame_locator("iframe").get_by_role("button")
    chart.click()
    expect(chart).to_have_text("n=42")


def test_a_page_gets_our_copies_of_what_it_links_to(npm, show):
    markup = """
<script src="https://cdn.tailwindcss.com"></script>
<script>tailwind.config = { theme: { extend: { colors: { own: "#3b82f6" } } } }</script>
<script src="https://unpkg.com/vue@3.2.0/dist/vue.global.js" integrity="sha384-AAAA"></script>
<p id="app" class="text-own">{{ 6 * 7 }}</p>
<script>Vue.createApp({}).mount("#app")</script>"""
    expect(show("html", markup).get_by_text("42")).to_have_css("color", BLUE)


def importable():
    text = resources.files("codetrial.arena.previews").joinpath("allowed.toml").read_text()
    inner = {
        "@fortawesome/fontawesome-free": "/js/all.js",
        "@heroicons/react": "/24/solid",
        "react-icons": "/fa",
    }
    names = dict.fromkeys(entry.rpartition("@")[0] for entry in tomllib.loads(text)["npm"])
    # Importing Vue would choose its environment, which has a test of its own.
    return [name + inner.get(name, "") for name in names if name != "vue"]


@pytest.mark.thorough
@pytest.mark.parametrize("specifier", importable())
def test_every_package_on_the_allow_list_can_be_imported(npm, page, show, specifier):  # noqa: F811
    app = show("jsx", f"import '{specifier}';\nexport default () => <p>Loaded</p>")
    events(page, "load")
    assert page.problems == []
    expect(app.get_by_text("Loaded")).to_be_attached()
