"""From a page's form to a command."""

from balafre.web.forms.form import Form
from balafre.web.forms.readers import KINDS, answer_of, command_of
from balafre.web.forms.settings import setting_fields, settings_of

__all__ = ["KINDS", "Form", "answer_of", "command_of", "setting_fields", "settings_of"]
