"""One character in a campaign in memory, for tests that read like the rulebook's examples."""

import pytest

from balafre import BalafreError, Campaign


class Hero:
    """`con` picks the pools edition and `ste` the other. `hero["hp"]` reads `show --json`."""

    def __init__(self, settings=None, rules=None, **sheet):
        self.campaign = Campaign.in_memory(
            rules or ("wounds" if "ste" in sheet else "pools"), settings=settings
        )
        self.report = self.campaign.add("A", **sheet)

    def __getitem__(self, key):
        return self.campaign.status("A")[key]

    def play(self, kind, **fields):
        self.report = self.campaign.play(kind, **fields)
        return self

    def do(self, kind, **fields):
        return self.play(kind, name="A", **fields)

    def hit(self, damage, at="none", type=None, times=1, **more):
        for _ in range(times):
            self.play("hit", targets=["A"], damage=damage, at=at, type=type, **more)
        return self

    def effect(self, label, **options):
        return self.play("effect", names=["A"], label=label, **options)

    def ask(self, label, **options):
        return self.play("ask", names=["A"], label=label, **options)

    def weapon(self, weapon, **options):
        return self.do("weapon", weapon=weapon, **options)

    def turn(self, turns=1):
        return self.play("turn", turns=turns)

    def rest(self, days, **options):
        return self.play("rest", days=days, **options)

    def pool(self, location):
        return self["locations"][location]["hp"]

    def wounds(self, location):
        return tuple(self["locations"][location].values())

    @property
    def penalties(self):
        return {part: percent for part, percent in self["penalties"].items() if percent}

    @property
    def checks(self):
        return [(check["kind"], check["penalty"]) for check in self["checks"]]

    @property
    def steps(self):
        """Those of the last entry, by `rule.form`."""
        return {f"{step['rule']}.{step['form']}": step for step in self.report.entry["steps"]}


def refusal(act, *arguments, **fields):
    """The code of the refusal that the call must meet."""
    with pytest.raises(BalafreError) as caught:
        act(*arguments, **fields)
    return caught.value.code
