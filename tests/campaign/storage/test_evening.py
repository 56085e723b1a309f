"""Every entry that was acknowledged is in the campaign or in one of its backups, whatever happens.

Only damage, or what is done to the file while no table runs, can take those since the last backup.
`make soak` raises `BALAFRE_KILLS`, and with it the number of runs.
"""

import os
import shutil
from contextlib import closing, suppress
from itertools import count
from random import Random

import pytest

from balafre.base.refusal import Refusal
from balafre.campaign import recovery
from balafre.campaign.commands import Add, Fight, Turn
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups, folder, live_copy
from balafre.rules.ruleset.loading import load_rules
from balafre.table.campaign_holder import CampaignHolder
from tests.campaign.storage.mishaps import (
    Clock,
    backed_up,
    between_steps,
    cut_a_write_short,
    photograph,
    seeds_in,
)

RUNS = max(2, int(os.environ.get("BALAFRE_KILLS", "0")) // 5)
STEPS = 60


class Run:
    def __init__(self, dice, clock, scratch):
        self.dice, self.clock, self.scratch = dice, clock, scratch
        self.seeds, self.acknowledged, self.copies = count(1), set(), []
        self.path = folder.first_campaign()
        Journal.create(self.path, load_rules("pools")).close()
        folder.make_default(self.path)
        self.table = CampaignHolder(None)
        self.start()
        self.play(Add(name="A", con=10))
        self.keep_a_copy()

    def start(self):
        self.table.open_first()
        self.path = folder.default_campaign()

    def stop(self):
        self.table.close()

    def play(self, command=None):
        self.table.current.play(
            command or self.dice.choice([Turn(), Fight()]), seed=(seed := next(self.seeds))
        )
        self.acknowledged.add(seed)

    def play_from_a_terminal(self):
        with closing(Journal.open(self.path)) as journal:
            journal.play(self.dice.choice([Turn(), Fight()]), seed := next(self.seeds))
            self.acknowledged.add(seed)
            journal.back_up()

    def a_second_passes(self):
        self.table.back_up_if_due()

    def the_clock_jumps(self):
        self.clock.move(minutes=self.dice.choice([11, -11, 60 * 24 * 7, 60 * 24 * 365, -60 * 24 * 365]))
        self.a_second_passes()

    def restore(self):
        if found := live_copy.with_backups(self.path):
            self._replace(recovery.restore, self.dice.choice(found))

    def salvage(self):
        self._replace(recovery.salvage_in_place)

    def _replace(self, how, *more):
        with self.table.releasing(self.path, back_up=False):
            how(self.path, *more)
        self.table.choose(self.path)

    def play_on_without(self):
        for backup in backups.of(self.path):
            if backup.reason in backups.SET_ASIDE:
                backups.file_away(backup)

    def rename(self):
        renamed = self.path.with_stem(f"name {next(self.seeds)}")
        with self.table.releasing(self.path):
            folder.move(self.path, renamed)
            self.path = renamed
            self.table.open(renamed)

    def keep_a_copy(self):
        """As another machine has it, where someone may then play."""
        with closing(Journal.open(self.path)) as journal:
            journal.copy_to(copy := self.scratch / f"copy {next(self.seeds)}")
        with closing(Journal.open(copy)) as elsewhere:
            for _ in range(self.dice.choice([0, 0, 1, 5])):
                elsewhere.play(Turn(), next(self.seeds))
        self.copies.append(copy)

    def _unguarded(self):
        """What no backup has is then at risk."""
        if self.table.campaign is None:
            self.acknowledged &= {seed for each in backed_up(self.path) for seed in each}

    def a_file_is_moved_over_it(self):
        self._unguarded()
        shutil.copy(self.dice.choice(self.copies), self.scratch / "incoming").replace(self.path)

    def a_file_is_copied_in_place(self):
        self._unguarded()
        whole = self.dice.choice(self.copies).read_bytes()
        with self.path.open("wb", buffering=0) as file:
            file.write(whole[: (half := self.dice.randrange(len(whole)))])
            self.a_second_passes()
            file.write(whole[half:])

    def a_writer_dies(self):
        with closing(Journal.open(self.path)) as journal:
            journal.in_memory_copy().close()
        cut_a_write_short(self.path)
        if self.dice.random() < 0.5:
            self.a_file_is_moved_over_it()

    def damage(self):
        self._unguarded()
        whole = self.path.read_bytes()
        self.path.write_bytes(whole[: self.dice.randrange(len(whole) // 2, len(whole))])
        self.dice.choice([self.salvage, self.restore])()

    def killed_during(self, action):
        """The folder is photographed at one of its steps. Once the action is over, that takes its place."""
        home, photo, moment = folder.data_folder(), self.scratch / "photo", self.dice.randrange(16)
        known = set(self.acknowledged)
        with suppress(Refusal), between_steps(lambda step: step == moment and photograph(home, photo)):
            action()
        if photo.exists():
            self.acknowledged = known
        else:
            photograph(home, photo)
        self.table.close()
        shutil.rmtree(home)
        photo.rename(home)
        self.path = folder.default_campaign()
        assert self.path.exists()

    def missing(self):
        return self.acknowledged.difference(seeds_in(self.path), *backed_up(self.path))


ACTIONS = {
    "play": 8,
    "play_from_a_terminal": 3,
    "a_second_passes": 3,
    "the_clock_jumps": 3,
    "restore": 4,
    "salvage": 1,
    "play_on_without": 1,
    "rename": 1,
    "keep_a_copy": 1,
    "a_file_is_moved_over_it": 2,
    "a_file_is_copied_in_place": 2,
    "stop": 1,
    "start": 1,
}
# These cannot be photographed half way: they are no doing of Balafre's.
ACCIDENTS = {"a_writer_dies": 1, "damage": 1}


@pytest.mark.parametrize("seed", range(RUNS))
def test_no_acknowledged_entry_is_ever_lost(seed, monkeypatch, tmp_path):
    # So that backups are thinned out all along.
    monkeypatch.setattr(backups, "RECENT", 2)
    dice, weights, story = Random(seed), ACTIONS | ACCIDENTS, []
    run = Run(dice, Clock(monkeypatch), tmp_path)
    with closing(run.table):
        for name in dice.choices(list(weights), list(weights.values()), k=STEPS):
            if run.table.campaign is None and dice.random() < 0.6:
                story.append("start")
                run.start()
            is_killed = name in ACTIONS and not name.startswith("a_file") and dice.random() < 0.2
            story.append(f"killed during {name}" if is_killed else name)
            if name != "start" or run.table.campaign is None:
                with suppress(Refusal):
                    run.killed_during(getattr(run, name)) if is_killed else getattr(run, name)()
            assert run.missing() == set(), story
    assert len(run.acknowledged) > 3
