class ProvisionError(Exception):
    def __init__(self, step: str, left: list[str], destroy_errors: dict[str, Exception]) -> None:
        self.step = step
        self.left = left
        self.destroy_errors = destroy_errors


def _well_typed(step: dict) -> bool:
    needs = step.get("needs", [])
    return (
        isinstance(step.get("name"), str)
        and callable(step.get("create"))
        and ("destroy" not in step or callable(step["destroy"]))
        and isinstance(needs, list)
        and all(isinstance(need, str) for need in needs)
    )


def _plan(steps: list[dict]) -> dict[str, dict]:
    if not isinstance(steps, list):
        raise TypeError("steps must be a list")
    plan: dict[str, dict] = {}
    for step in steps:
        if not (isinstance(step, dict) and _well_typed(step)):
            raise TypeError("malformed step")
        if step["name"] in plan or any(need not in plan for need in step.get("needs", [])):
            raise ValueError("repeated name or unknown need")
        plan[step["name"]] = {"needs": [], **step}
    return plan


def _roll_back(
    plan: dict[str, dict], results: dict[str, object]
) -> tuple[list[str], dict[str, Exception]]:
    left, errors = set(), {}
    for name, result in reversed(results.items()):
        if name not in left and "destroy" in plan[name]:
            try:
                plan[name]["destroy"](result)
            except Exception as error:
                errors[name] = error
                left.add(name)
        if name in left:
            left.update(plan[name]["needs"])
    return [name for name in results if name in left], errors


def provision(steps: list[dict]) -> dict[str, object]:
    plan = _plan(steps)
    results: dict[str, object] = {}
    for name, step in plan.items():
        try:
            results[name] = step["create"](*(results[need] for need in step["needs"]))
        except Exception as error:
            raise ProvisionError(name, *_roll_back(plan, results)) from error
        except BaseException:
            _roll_back(plan, results)
            raise
    return results
