"""The GM's lines in the log."""

from tests.campaign.handlers.support import told


def test_a_note_is_one_line_of_text(party):
    assert told(party, "note le pont  a '{brûlé}'") == "Note: “le pont a {brûlé}”"
    assert party.json("note --public Victoire")["entry"]["command"] == {
        "kind": "note",
        "text": "Victoire",
        "public": True,
    }


def test_a_note_has_a_stated_length(party):
    party("note", "a" * 500)
    assert "500 characters at most" in party.refused("note", "a" * 501)
    assert "needs some text" in party.refused("note ' '")
    assert "control character" in party.refused("note", "\x1b[2J")
