"""Where the table is served from. The static site changes this as it starts, before any page is rendered."""

from dataclasses import dataclass


@dataclass
class Hosting:
    # What every address starts with, for a table that is served under a sub-path.
    root: str = ""
    # Only an installed Balafre has phones, a lab, a command line, a folder that one can open, and "Quit".
    installed: bool = True
    # A browser that may delete a site's data by itself plays only the demonstration.
    keeps_campaigns: bool = True


HOSTING = Hosting()
