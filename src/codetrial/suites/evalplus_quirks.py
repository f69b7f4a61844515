"""Where EvalPlus tasks depart from plain JSON inputs and plain equality.

Each quirk is source code for a `Cases` check, and runs in the sandbox.
"""

_DEEP_TUPLES = """
def deep(value):
    return tuple(map(deep, value)) if isinstance(value, list) else value
"""

# fmt: off
_CONVERSIONS = {
    "[tuple(each) for each in given]": (
        2, 116, 132, 143, 222, 261, 273, 394, 399, 421, 424, 429, 470, 560, 579, 596, 616, 630,
        726, 740, 744, 809,
    ),
    "[list(map(tuple, each)) for each in given]": (
        63, 64, 70, 94, 120, 237, 272, 299, 400, 409, 417, 438, 473, 614, 780,
    ),
    "[list(map(tuple, given[0])), given[1]]": (75, 413, 444, 753),
    "[given[0], tuple(given[1])]": (106, 750),
    "[tuple(given[0]), *given[1:]]": (250, 307, 405, 446, 617, 720, 763, 808),
    "[tuple(map(tuple, each)) for each in given]": (259, 401, 445),
    "deep(given)": (580, 615, 791),
    "[[set(item) if isinstance(item, list) and item else {} for item in given[0]]]": (115,),
    "[tuple(tuple(item) if isinstance(item, list) else item for item in given[0])]": (278,),
    "[{key: tuple(value) for key, value in given[0].items()}, *given[1:]]": (722,),
    "[float(given[0]), complex(given[1])]": (124,),
    "[complex(given[0])]": (252,),
}
# fmt: on
_PREPARE = {
    f"Mbpp/{number}": f"{_DEEP_TUPLES}\ndef prepare(given):\n    return {expression}\n"
    for expression, numbers in _CONVERSIONS.items()
    for number in numbers
}


def preparation(task_id: str) -> str:
    return _PREPARE.get(task_id, "")


def _accept(condition: str, before: str = "") -> str:
    return f"{before}\ndef accept(arguments, actual, expected):\n    return {condition}\n"


_MATCHES = "matches(actual, expected)"
_ANY_ORDER = _accept(f"set(actual) == set(expected) or {_MATCHES}")
_PYRAMID = """
def pyramid(base, height):
    return round(base * base + 2 * base * ((base / 2) ** 2 + height * height) ** 0.5)
"""
_DIGITS = """
def distance(first, second):
    width = max(len(str(first)), len(str(second)))
    pairs = zip(str(first).rjust(width, "0"), str(second).rjust(width, "0"))
    return sum(abs(int(a) - int(b)) for a, b in pairs)
"""

ACCEPT = {
    "humaneval+": {
        # A polynomial can have several roots, and any of them will do.
        "find_zero": _accept(
            "abs(sum(c * math.pow(actual, n) for n, c in enumerate(arguments[0]))) <= 1e-4",
            "import math",
        ),
    },
    "mbpp+": {
        # These statements can be read in two ways, and EvalPlus takes both.
        "are_equivalent": _accept("True"),
        "sum_div": _accept(f"{_MATCHES} or actual == 0"),
        "surface_Area": _accept(f"{_MATCHES} or actual == pyramid(*arguments)", _PYRAMID),
        "digit_distance_nums": _accept(f"{_MATCHES} or actual == distance(*arguments)", _DIGITS),
        # These references build their results from sets.
        **dict.fromkeys(
            (
                "similar_elements", "find_char_long", "common_in_nested_lists", "extract_singly",
                "larg_nnum", "intersection_array", "find_dissimilar", "Diff",
            ),
            _ANY_ORDER,
        ),
    },
}  # fmt: skip

_FOUND = (
    "def observe(result):\n    return result if isinstance(result, bool) else result is not None\n"
)
OBSERVE: dict[str, dict[str, str]] = {
    "humaneval+": {},
    # These references return a regular expression's match, or None.
    "mbpp+": dict.fromkeys(("check_str", "text_match_three", "text_starta_endb"), _FOUND),
}
