"""The former home of `perform`."""

from balafre.campaign.command_table import perform

__all__ = ["perform"]
