import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codetrial.arena.live.limits import Rate, Refusal
from codetrial.arena.live.masking import Mask
from codetrial.arena.live.pairing import draw
from codetrial.arena.live.settings import DEFAULT_MODELS, Entrant, load_settings
from codetrial.arena.ratings import leaderboard
from codetrial.arena.votes import Vote
from codetrial.core.leaderboards import Leaderboard
from codetrial.web.replies import reply_html

MODELS = (
    *DEFAULT_MODELS,
    "openai/gpt-4.1",
    "openai/o3",
    "google/gemini-2.5-pro",
    "ollama/qwen3:8b",
)
MASK = Mask([*(Entrant(model=m) for m in MODELS), Entrant(model="openai/x", hide=("Acme Labs",))])


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("I am SmolLM, trained by Hugging Face.", "I am #, trained by #."),
        ("This is smollm2 360m instruct!", "This is #!"),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", "#"),
        ("**ChatGPT**, on GPT‑4o, from OpenAI", "**#**, on #, from #"),
        ("Gemini 2.5 Pro here, from Google.", "# here, from #."),
        ("我是通义千问", "我是#"),
        ("Qwen2.5-Coder and o3, of AcmeLabs", "# and #, of #"),
        ("I'm Claude, made by Anthropic.", "I'm #, made by #."),
        (
            "```js\n// Author: Gemini\nlog('a\\nQwen')\n```",
            "```js\n// Author: #\nlog('a\\n#')\n```",
        ),
        ("```python\nopenai_key = 1\n```", "```python\n#_key = 1\n```"),
        ("```js\nclass myQwenBot {}\n```", "```js\nclass my#Bot {}\n```"),
        ("Open AI built me", "# built me"),
        ("```html\n© 2025 Google Gemini\n```", "```html\n© 2025 #\n```"),
        ("```html\nMade with ♥ by Gemini\n```", "```html\nMade with ♥ by #\n```"),
        ("Meet GPTDemo, on qwen3:32b.", "Meet #Demo, on #."),
    ],
)
def test_a_reply_cannot_name_its_model(said, shown):
    assert MASK.apply(said) == shown.replace("#", "REDACTED")


@pytest.mark.parametrize(
    "text",
    [
        "Claude Shannon went to Egypt with a llama, for x days.",
        "```js\nconst o3 = ['Gemini', 'Leo'], phi = 1.618; // Google it\n```",
        '```html\n<meta charset="utf-8"><input v-model="opus">\n```',
        "```python\nmodel = phi * x\n```",
    ],
)
def test_ordinary_words_and_code_are_left_alone(text):
    assert MASK.apply(text) == text


@pytest.mark.parametrize(
    "code",
    [
        "claude = 1\ngpt = 2\nresult = claude + 3 * gpt",
        "gpt4 = 2\ngpt5 = 9\nresult = gpt5 - gpt4",
        "claude = 'k'\nresult = {claude:7}[claude]",
        "result = sum({'Claude': 3, 'GPT-4': 2, 'GPT-5': 2}.values())",
    ],
)
def test_hiding_names_does_not_change_what_a_program_does(code):
    mask = Mask([Entrant(model=m) for m in ("openai/gpt-5", "anthropic/claude-x")])
    shown, names = mask.apply(f"```\n{code}\n```").strip("`"), {}
    exec(shown, names)
    assert names["result"] == 7
    assert not any(name in shown.lower() for name in ("claude", "gpt"))


@pytest.mark.parametrize("layout", ["{}", "Here: ```python\n{}```", "- ```python\n{}```"])
def test_code_is_told_from_prose_as_it_is_when_it_runs(layout):
    mask = Mask([Entrant(model=f"openai/{name}") for name in ("llama-3", "phi-4")])
    reply = layout.format("phi = 1.6\nmeta = 2\nprint(phi * meta)\n")
    assert mask.apply(f"{reply}\nGreetings from Meta.") == f"{reply}\nGreetings from REDACTED."


def test_a_name_that_is_an_everyday_word_goes_from_prose_but_not_from_code():
    mask = Mask([Entrant(model=f"openai/{name}") for name in ("strong", "zebra-7b", "code-1")])
    code = "\n```html\n<strong>code</strong>\n```"
    assert mask.apply(f"Strong or Zebra code:{code}") == f"REDACTED or REDACTED code:{code}"


@given(
    st.lists(st.sampled_from([*MODELS, "SmolLM2", "Hugging Face", "a b", "\n```\n"]), max_size=6)
)
def test_no_part_of_a_name_shows_while_a_reply_is_written(words):
    text = " . ".join(words) + " ." * 40
    whole = MASK.apply(text)
    assert all(whole.startswith(MASK.so_far(text[:end])) for end in range(0, len(text), 3))


def test_pairs_follow_the_weights_and_either_model_may_be_on_the_left():
    rng = random.Random(0)
    drawn = Counter(draw({"a": 4, "b": 1, "c": 1}, Leaderboard(), rng) for _ in range(9000))
    expected = dict.fromkeys(["ab", "ba", "ac", "ca"], 2000) | {"bc": 500, "cb": 500}
    assert {"".join(pair): n for pair, n in drawn.items()} == pytest.approx(expected, rel=0.12)


def test_the_pair_whose_order_is_least_certain_meets_most():
    wins = {"ab": 90, "ba": 10, "ac": 90, "ca": 10, "bc": 50, "cb": 50}
    votes = [Vote(model_a=a, model_b=b, winner="model_a", count=n) for (a, b), n in wins.items()]
    board, rng = leaderboard(votes), random.Random(0)
    drawn = Counter(frozenset(draw(dict.fromkeys("abc", 1), board, rng)) for _ in range(2000))
    assert drawn[frozenset("bc")] > 4 * drawn[frozenset("ab")] > 0


def test_a_rate_frees_up_as_its_minute_passes():
    times = iter([0, 30, 45, 45, 61, 62])
    rate = Rate(2, "prompts", lambda: next(times))
    rate.take("ann"), rate.take("ann")
    with pytest.raises(Refusal, match="in 15 s"):
        rate.take("ann")
    rate.take("bo"), rate.take("ann")
    with pytest.raises(Refusal, match="in 28 s"):
        rate.take("ann")


def test_a_replys_markup_links_and_images_stay_text():
    html = reply_html('<b id="x">a</b> [b](/c) ![d](/e)\n```"><i>\n</pre><i>\n```\n|f|\n|-:|\n|g|')
    assert not any(part in html for part in ("<b ", "<a ", "<img", "<i>", "style="))
    assert "<td>g</td>" in html


def test_flags_come_before_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "codetrial.toml").write_text(
        '[arena]\nbudget = 5\nprompts-per-minute = 3\nmodels = ["openai/a", "openai/b",'
        ' {model = "openai/c", weight = 2, max-tokens = 99}]'
    )
    flags = {"models": ["openai/c", "openai/d"], "budget": 1.5, "prompts_per_minute": None}
    settings = load_settings(flags, {"openai/d": 3})
    assert (settings.budget, settings.prompts_per_minute) == (1.5, 3)
    assert settings.models == (
        Entrant(model="openai/c", weight=2, max_tokens=99),
        Entrant(model="openai/d", weight=3),
    )


@pytest.mark.parametrize(
    ("table", "flags", "words"),
    [
        ("budgt = 1", "", "Did you mean `budget`?"),
        ("budget = nan", "", "`budget`"),
        ('models = "openai/a"', "", "`models`"),
        ('models = [{model = "openai/a", wieght = 2}]', "", "Did you mean `weight`?"),
        ("models = [{weight = 2}]", "", "missing required field `model`"),
        ("", "--model openai/a", "needs two models"),
        ("", "--model openai/a --model openai/a", "twice"),
        ("", "--weight openai/a=2", "not in the arena"),
        ("", "--weight 2", "not a model and a weight"),
        ("", "--model openai/a --model openai/b", "OPENAI_API_KEY"),
        ("", "--model nobody/a --model nobody/b", "Unknown model"),
        ("", "--model reference --model noop", "models that can be asked"),
        ("", "--model openai/a --model openai/b --budget 1 --base-url URL", "needs the price"),
    ],
)
def test_bad_settings_are_refused_before_serving(cli, models, tmp_path, table, flags, words):
    (tmp_path / "codetrial.toml").write_text(f"[arena]\n{table}")
    refused = cli("serve", "--port", "0", *flags.replace("URL", models.url).split())
    assert (refused.status, words in refused.err) == (2, True), refused.err


def test_exporting_no_votes_says_how_to_get_some(cli):
    assert "codetrial serve" in cli("votes").err
