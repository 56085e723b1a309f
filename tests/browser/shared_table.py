"""One server for all the tests of a process: starting it and compiling its templates is most of a test."""

import shutil
from itertools import count

from tests.table import Served

# What the GM chose under "Players" outlives a campaign.
PREFERENCES = "table.json"


class SharedTable(Served):
    def __init__(self, home):
        super().__init__(env={"BALAFRE_HOME": str(home)})
        self.home, self._numbers, self._own_files = home, count(1), None

    def lay(self, edition):
        """Puts a new campaign on the table, removes all that earlier tests left, and gives its path."""
        if self.process is None:
            shutil.rmtree(self.home)
            self.home.mkdir()
            self.path, self.port, self._own_files = None, 0, None
            self.start()
        name = f"Campaign {next(self._numbers)}"
        made = self.gm.post("/campaigns/new", data={"name": name, "edition": edition})
        assert made.status_code == 200, made.text
        # The hidden files are the server's own, and come and go.
        others = {each for each in self.home.glob("[!.]*") if not each.name.startswith(f"{name}.")}
        self._own_files = self._own_files or others
        for left in others - self._own_files:
            shutil.rmtree(left) if left.is_dir() else left.unlink()
        self.path = self.home / f"{name}.balafre"
        self._laid = self.process
        return self.path

    def clear(self):
        """A server that a test restarted, stopped or set up otherwise serves no other. Gives its errors."""
        same = self.process is self._laid and self.process.poll() is None
        untouched = same and not (self.home / PREFERENCES).exists() and self.gm.get("/api/state").is_success
        return self.errors() if untouched else self.stop()
