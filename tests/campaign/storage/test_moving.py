"""A restore, a salvage or a rename that is killed between any two steps. `test_kills` kills real ones."""

import os
import shutil
from contextlib import closing

import pytest

from balafre.campaign import recovery
from balafre.campaign.commands import Turn
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups, folder
from balafre.rules.ruleset.loading import load_rules
from tests.campaign.storage.mishaps import backed_up, between_steps, photograph, seeds_in


@pytest.fixture
def path():
    """Three entries, of which a backup has one."""
    with closing(Journal.create(path := folder.first_campaign(), load_rules("pools"))) as journal:
        journal.play(Turn(), 1)
        journal.back_up("close")
        journal.play(Turn(), 2)
        journal.play(Turn(), 3)
    folder.make_default(path)
    return path


def after_each_kill(action, tmp_path):
    """Yields with the data folder as each step left it."""
    home, photos = folder.data_folder(), tmp_path / "photos"
    with between_steps(lambda step: photograph(home, photos / f"{step:03}")):
        action()
    for photo in sorted(photos.iterdir()):
        shutil.rmtree(home)
        photo.rename(home)
        yield


@pytest.mark.parametrize("has_links", [True, False], ids=["disk", "no hard links"])
def test_a_restore_leaves_the_old_campaign_or_the_new_and_loses_neither(
    path, tmp_path, monkeypatch, has_links
):
    def restore():
        with monkeypatch.context() as patched:
            has_links or patched.delattr(os, "link")
            recovery.restore(path, backups.of(path)[0])

    seen = set()
    for _ in after_each_kill(restore, tmp_path):
        seen.add(found := tuple(seeds_in(folder.default_campaign())))
        assert found == (1, 2, 3) or [1, 2, 3] in backed_up(path)
        assert not any(each.path.samefile(path) for each in backups.of(path))
    assert seen == {(1, 2, 3), (1,)}


def test_a_salvage_leaves_the_damaged_file_in_place_or_among_the_backups(path, tmp_path):
    path.write_bytes(damaged := path.read_bytes().replace(b'{"id":3,', b'{"id":3;'))
    seen = set()
    for _ in after_each_kill(lambda: recovery.salvage_in_place(path), tmp_path):
        seen.add(is_done := path.read_bytes() != damaged)
        assert not is_done or (seeds_in(path), backups.of(path)[0].path.read_bytes()) == ([1, 2], damaged)
    assert seen == {False, True}


@pytest.mark.parametrize("plays_first", [False, True], ids=["next start", "a command with --file first"])
def test_a_rename_is_finished_by_the_next_start(path, tmp_path, plays_first):
    renamed, seen = path.with_stem("Le gué"), set()
    for _ in after_each_kill(lambda: folder.move(path, renamed), tmp_path):
        if plays_first and renamed.exists():
            with closing(Journal.open(renamed)) as journal:
                journal.back_up("close")
        seen.add(found := folder.default_campaign())
        assert (folder.campaigns(), seeds_in(found), [1] in backed_up(found)) == ([found], [1, 2, 3], True)
    assert seen == {path, renamed}
