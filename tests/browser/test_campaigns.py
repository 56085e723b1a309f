"""A file that breaks during play, and the way back, as a GM meets them."""

from playwright.sync_api import expect

from balafre.campaign.storage import folder
from tests.browser.screens import member, reach, violations
from tests.table import Served


def test_the_evening_comes_back(screens):
    def press(name):
        gm.get_by_role("button", name=name).first.click()

    with Served() as table:
        gm = screens.open(table.link, locale="fr-FR")
        reach(gm.get_by_label("Entiers, arrondis en dessous")).check()
        gm.get_by_label("Nom de la campagne").first.fill("Le gué")
        press("Créer la campagne")
        expect(gm).to_have_title("Le gué · Balafre")
        table.play("add", name="Bastien", con=10)
        older = (campaign := folder.data_folder() / "Le gué.balafre").read_bytes()
        for damage in (2, 5):
            table.play("hit", targets=["Bastien"], damage=damage, type="spell")
        expect(member(gm, "Bastien")).to_contain_text("25/32")

        campaign.write_bytes(older)
        expect(gm.get_by_text("Il lui manque 2 entrées jouées ici")).to_be_visible()
        assert violations(gm) == []
        press("Y revenir")
        expect(member(gm, "Bastien")).to_contain_text("25/32")

        campaign.write_bytes(campaign.read_bytes().replace(b'{"id":3,', b'{"id":3;')[:-1])
        expect(gm.get_by_text("Son fichier est endommagé")).to_be_visible()
        press("Récupérer ce qui est sain")
        expect(gm.get_by_text("L’entrée 3 est perdue")).to_be_visible()
        press("Reprendre la partie")
        expect(member(gm, "Bastien")).to_contain_text("30/32")

        campaign.unlink()
        gm.get_by_role("link", name="Voir les sauvegardes").click()
        expect(gm.locator(".backups li").first).to_contain_text("Entrée 2, tour 1")
        assert violations(gm) == []
        press("Restaurer")
        expect(member(gm, "Bastien")).to_contain_text("30/32")
