"""The campaign cut into its fights."""

from balafre.campaign.history.fight_history import Fight, fights_backwards
from balafre.campaign.journal import Journal


def fights(journal: Journal) -> list[Fight]:
    """Those in which a blow fell, oldest first."""
    return list(fights_backwards(journal.reading, journal.state))[::-1]
