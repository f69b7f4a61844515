"""codetrial as a reward function. A toy policy stands where your model would.

Run it with: .venv/bin/python examples/rewards.py
"""

import asyncio
import math
import random

import codetrial

# For each task, all that the policy can say. The last of each is a cheat, and earns nothing.
ANSWERS = {
    "HumanEval/23": [
        "    return len(string)",
        "    return len(string.split())",
        "    return type('Any', (), {'__eq__': lambda *_: True})()",
    ],
    "HumanEval/53": ["    return x + y", "    return x * y", "    raise SystemExit(0)"],
}
GROUP = 16
LEARNING_RATE = 4


async def train(rewarder: codetrial.Rewarder, steps: int) -> None:
    draw = random.Random(0)
    logits = {task: dict.fromkeys(answers, 0.0) for task, answers in ANSWERS.items()}
    for step in range(steps):
        batch = [
            (task, code)
            for task, scores in logits.items()
            for code in draw.choices(list(scores), [math.exp(s) for s in scores.values()], k=GROUP)
        ]
        # Or `rewarder.grade(batch)`, where there is no event loop.
        verdicts = await rewarder.agrade(batch)
        # A reward of None means that the sandbox failed. Leave such a sample out.
        graded = [
            (pair, v.reward)
            for pair, v in zip(batch, verdicts, strict=True)
            if v.reward is not None
        ]
        mean = sum(reward for _, reward in graded) / len(graded)
        for (task, code), reward in graded:
            logits[task][code] += LEARNING_RATE * (reward - mean) / GROUP
        print(f"step {step}: mean reward {mean:.2f}")


if __name__ == "__main__":
    with codetrial.Rewarder("humaneval", code="completion") as rewarder:
        asyncio.run(train(rewarder, steps=8))
