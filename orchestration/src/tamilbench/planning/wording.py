"""A plan as `--dry-run` prints it."""

from tamilbench.cli.options import shown
from tamilbench.planning.plan import Plan


def describe_plan(plan: Plan) -> str:
    steps = [
        {"step": one.step, "partition": one.partition, "after": one.after, "time": _duration(one.seconds)}
        for one in plan.steps
    ]
    downloads = [
        {"download": name, "size": "not given" if size is None else f"{size / 1e6:,.1f} MB"}
        for name, size in plan.downloads.items()
    ]
    total = _duration(sum(one.seconds for one in plan.steps))
    lines = [f"{shown(rows)}\n" for rows in (steps, downloads) if rows]
    lines.append(
        f"{len(steps)} steps would run, for roughly {total} plus downloads; {len(plan.finished)} stand."
        if steps
        else "Nothing would run: every step is finished."
    )
    if plan.hub_searches:
        lines.append(f"A run also evaluates any new model that it finds for {', '.join(plan.hub_searches)}.")
    if plan.hub_fault:
        lines.append(f"The hub is out of reach, so its models count as last downloaded: {plan.hub_fault}")
    return "\n".join(lines)


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(1, seconds):.0f} s"
