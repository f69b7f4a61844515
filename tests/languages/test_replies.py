import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import shared_data

from codetrial.core.samples import read_samples
from codetrial.languages.replies import final_answer, looks_like_chat, split_blocks

CODE = "def f():\n    return 1\n"


def fenced(text):
    return [(block.language, block.text) for block in split_blocks(text) if block.fenced]


@pytest.mark.parametrize(
    "reply",
    [
        "<think>draft</think>answer",
        "<Thinking>\nit's a draft\n</Thinking>\nanswer",
        "<reasoning>draft</reasoning>\n<think>more</think>answer",
        "draft\n```python\nx = 1\n</think>\nanswer",
        "[THINK]draft[/THINK]answer",
        "<think>Split on '</think>' and go on.</think>answer",
        "<|channel|>analysis<|message|>draft<|end|><|channel|>final<|message|>answer<|return|>",
        "draft, where n is the # of items.</think>answer",
        "analysisA draft.assistantfinalanswer",
        "answer<|EOT|>",
        "answer<eos>" + "<pad> " * 3,
        "answer\n</final_answer>\n<|im_end|><|endoftext|>\n",
        "answer<\uff5cend▁of▁sentence\uff5c>",
        "answer\n<think>second thoughts that never end",
    ],
)
def test_reasoning_is_removed(reply):
    assert final_answer(reply).strip() == "answer"


@pytest.mark.parametrize(
    "reply",
    [
        "```python\nTAG = \"</think>\"\nOTHER = '<think>'\n```",
        '```python\nSAMPLE = """\n<think>\nx\n</think>\n"""\n```',
        "```python\nx = 1  # up to </think>\n```",
        "x = 1  # drops <think>...</think>",
        "x = 'a.'if y else '.</think>'",
        "It strips `</think>` and the <think> tag, and then </think> too.",
    ],
)
def test_a_tag_in_code_or_in_a_sentence_is_not_reasoning(reply):
    assert final_answer(reply) == reply


def test_a_closing_tag_between_two_fences_is_not_quoted():
    assert final_answer("<think>```\nx\n```</think>```\ny\n```").strip() == "```\ny\n```"


def test_an_apostrophe_hides_no_closing_tag():
    assert final_answer("As in the '90s.</think>Here's how") == "Here's how"


@pytest.mark.parametrize(
    "text",
    [
        f"```python\n{CODE}```",
        f"~~~ Python\n{CODE}~~~",
        f"````py title='a.py'\n{CODE}````",
        f"Here it is: ```python\n{CODE}``` Enjoy.",
        f"```python {CODE.rstrip()}```",
        f"```{CODE}```",
        f"Use ``` marks.\n```python\n{CODE}",
        f"[PYTHON]\n{CODE}[/PYTHON]",
        f"Call <code>f()</code>:\n<pre><code>{CODE}</code></pre>",
        f"<answer>\n```python\n{CODE}```\n</answer>",
        f"````markdown\n```python\n{CODE}```\n````",
        "- ```python\n  def f():\n      return 1\n  ```",
        "> ```python\n> def f():\n>     return 1\n> ```",
    ],
)
def test_every_style_of_fence_gives_the_code(text):
    assert [code for _, code in fenced(text)] == [CODE]


@pytest.mark.parametrize("margin", ["", "    "])
def test_a_fence_in_a_docstring_closes_nothing(margin):
    code = f'def f():\n    """Use:\n{margin}```python\n{margin}f()\n{margin}```\n    """\n'
    assert fenced(f"```python\n{code}```\nDone.") == [("python", code)]
    assert fenced(code) == []


def test_a_block_left_open_ends_at_the_next_one():
    text = '```python\ndef f():\n    """Cut\n```js\nfunction f() {}\n```\n'
    text += '```py\ndef g():\n    """Doc"""'
    assert [language for language, _ in fenced(text)] == ["python", "js", "py"]


@settings(derandomize=True, max_examples=100)
@given(
    st.lists(st.from_regex(r"[a-z][a-z =(),]{0,20}[a-z]\n", fullmatch=True), max_size=4),
    st.sampled_from(["```", "````", "~~~"]),
)
def test_blocks_come_back_in_order(codes, fence):
    text = "".join(f"Then:\n{fence}go\n{code}{fence}\n" for code in codes)
    assert fenced(text) == [("go", code) for code in codes]


def test_chat_is_told_from_a_continuation():
    assert looks_like_chat(f"```python\n{CODE}```")
    assert looks_like_chat(f"Here is the function:\n\n{CODE}")
    assert looks_like_chat("<think>Hmm")
    assert not looks_like_chat("    return 1\n```\nThat is all.")
    assert not looks_like_chat(CODE)


@pytest.mark.parametrize(
    "name",
    ["codegen16b-humaneval-n100.jsonl.gz", "starcoder2-humaneval.jsonl", "starcoder2-mbpp.jsonl"],
)
def test_real_completions_do_not_look_like_chat(name):
    verdicts = [looks_like_chat(s.text) for s in read_samples(shared_data(f"samples/{name}"))]
    assert sum(verdicts) <= len(verdicts) // 1000
