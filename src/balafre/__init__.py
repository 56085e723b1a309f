"""Health, wounds and armour for the role-playing game RinKaNou, by Xiloynaha and Tovarich.

What this module exports is promised for good. Everything else in the package is internal.
"""

from balafre.library.campaign import BalafreError, Campaign, Report, Status, resolve_blow

__all__ = ["BalafreError", "Campaign", "Report", "Status", "resolve_blow"]
