"""Where QuixBugs' own tests depart from plain equality, and what its programs take as input."""

from typing import Any

_LISTED = "def observe(result):\n    return list(result)\n"
OBSERVE = {"flatten": _LISTED, "kheapsort": _LISTED}

_SUBSEQUENCE = "all(all(c in rest for c in actual) for rest in map(iter, arguments))"
_ANY_ORDER = "sorted(map(repr, actual)) == sorted(map(repr, expected))"
_ALSO_RIGHT = {
    "find_in_sorted": "min(actual, expected) >= 0 and arguments[0][actual] == arguments[1]",
    "longest_common_subsequence": "type(actual) is str and len(actual) == len(expected) "
    f"and {_SUBSEQUENCE}",
    "powerset": _ANY_ORDER,
    "subsequences": _ANY_ORDER,
    "sqrt": "abs(actual - arguments[0] ** 0.5) <= arguments[1]",
}


def _ints(name: str) -> str:
    return f"type({name}) is list and all(type(item) is int for item in {name})"


def _unique(name: str) -> str:
    return f"len(set({name})) == len({name})"


def _whole(*names: str) -> str:
    return " and ".join(f"type({name}) is int" for name in names)


_SORTED = f"{_ints('arr')} and arr == sorted(arr) and {_whole('x')}"
_OPERATORS = "('+', '-', '*', '/')"
# Model-written, from the description that each program carries.
_VALID = {
    "bitcount": f"{_whole('n')} and n >= 0",
    "bucketsort": f"{_ints('arr')} and {_whole('k')} and k >= 0 and all(0 <= x < k for x in arr)",
    "find_first_in_sorted": _SORTED,
    "find_in_sorted": _SORTED,
    "flatten": "type(arr) is list",
    "gcd": f"{_whole('a', 'b')} and min(a, b) >= 0",
    "get_factors": f"{_whole('n')} and n >= 1",
    "hanoi": f"{_whole('height')} and height >= 0 and start != end "
    "and {start, end} < {1, 2, 3}",
    "is_valid_parenthesization": "type(parens) is str and set(parens) <= set('()')",
    "kheapsort": f"{_ints('arr')} and {_unique('arr')} and {_whole('k')} and k >= 0 "
    "and all(abs(arr.index(x) - at) <= k for at, x in enumerate(sorted(arr)))",
    "knapsack": f"{_whole('capacity')} and capacity >= 0 and type(items) is list "
    f"and all({_whole('w', 'v')} and w > 0 and v >= 0 for w, v in items)",
    "kth": f"{_ints('arr')} and {_whole('k')} and 0 <= k < len(arr)",
    "lcs_length": "type(s) is type(t) is str",
    "levenshtein": "type(source) is type(target) is str",
    "lis": f"{_ints('arr')} and {_unique('arr')}",
    "longest_common_subsequence": "type(a) is type(b) is str",
    "max_sublist_sum": _ints("arr"),
    "mergesort": _ints("arr"),
    "next_palindrome": f"{_ints('digit_list')} and digit_list == digit_list[::-1] "
    "and digit_list[0] and all(0 <= digit <= 9 for digit in digit_list)",
    "next_permutation": f"{_ints('perm')} and {_unique('perm')} and perm != sorted(perm)[::-1]",
    "pascal": f"{_whole('n')} and n >= 1",
    "possible_change": f"{_ints('coins')} and {_unique('coins')} and {_whole('total')} "
    "and all(coin > 0 for coin in coins)",
    "powerset": f"type(arr) is list and {_unique('arr')}",
    "quicksort": _ints("arr"),
    "rpn_eval": "type(tokens) is list "
    f"and all(type(t) is float or t in {_OPERATORS} for t in tokens) "
    "and (depths := list(__import__('itertools').accumulate(1 if type(t) is float else -1 "
    "for t in tokens))) and min(depths) == depths[-1] == 1",
    "shunting_yard": f"type(tokens) is list and (not tokens or len(tokens) % 2) "
    f"and all(t in {_OPERATORS} if at % 2 else type(t) is int for at, t in enumerate(tokens))",
    "sieve": f"{_whole('max')} and max > 0",
    "sqrt": "x >= 1 and epsilon > 0",
    "subsequences": f"{_whole('a', 'b', 'k')} and k >= 0",
    "to_base": f"{_whole('num', 'b')} and num > 0 and 2 <= b <= 36",
    "wrap": f"type(text) is str and {_whole('cols')} and cols > 0",
}


def contract(name: str) -> str:
    return f"assert {_VALID[name]}" if name in _VALID else ""


def is_skipped(name: str, arguments: list[Any]) -> bool:
    """Two cases take minutes, and the source's own tests leave them out."""
    slow = {"knapsack": 6_404_180, "levenshtein": "amanaplanacanalpanama"}
    return name in slow and arguments[:1] == [slow[name]]


def acceptance(name: str, published: list[list[Any]]) -> str:
    """The published cases keep the source's rule. Other inputs take any result that is right."""
    rule = "abs(actual - expected) <= arguments[-1]" if name == "sqrt" else "actual == expected"
    if name not in _ALSO_RIGHT:
        return ""
    other = f"list(arguments) not in {published!r} and ({_ALSO_RIGHT[name]})"
    return f"def accept(arguments, actual, expected):\n    return {rule} or {other}\n"
