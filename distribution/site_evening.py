"""An evening on the static site, for `make check-browsers`: offline, under a sub-path, in two windows.

WebKit's driver keeps no profile, so in place of a kill, every window is closed and the worker removed.
"""

from urllib.parse import urlsplit

from selenium.webdriver import Keys

from distribution.browsers import Screen
from distribution.serve_site import serving
from distribution.tools import passed

_ROOT = "/jeux/balafre"
_REMOVE_WORKER = "navigator.serviceWorker.ready.then((each) => each.unregister()).then(arguments[0])"


def _begin(gm: Screen, keeps_campaigns: bool) -> None:
    if not keeps_campaigns:
        gm.see("#keeping", "seulement la démonstration")
        gm.tap("button", "Essayer la démonstration")
    else:
        gm.tap("#keeping button")
        gm.type("[action$='/campaigns/new'] [name=name]", "Soirée d’été" + Keys.ENTER)
    gm.tap("#add")
    gm.type("dialog [name=name]", "Ysolde")
    gm.type("dialog [name=con]", "12" + Keys.ENTER)
    gm.see(".member", "Ysolde")


def _new_window(gm: Screen, address: str) -> str:
    # WebKit never paints a tab that its driver has opened.
    gm.driver.switch_to.new_window("window")
    gm.driver.get(address)
    return gm.driver.current_window_handle


def play(gm: Screen, name: str, keeps_campaigns: bool) -> None:
    driver, blank = gm.driver, gm.driver.current_window_handle
    with serving(_ROOT) as address:
        first = _new_window(gm, address)
        gm.in_french()
    _begin(gm, keeps_campaigns)
    gm.strike("Ysolde", "chest", 5)
    gm.see(".member", "34/39")
    gm.look("site")
    second = _new_window(gm, address)
    gm.see(".member", "34/39")
    driver.switch_to.window(first)
    driver.close()
    driver.switch_to.window(second)
    gm.strike("Ysolde", "chest", 2)
    gm.see(".member", "32/39")
    driver.get(f"{address}screen")
    gm.see("main", "32/39")
    # Either of two blows fells her, and lands 6 times in 10.
    driver.get(f"{address}lab?damage=100&skill=60&blows=2")
    gm.see("#answer .headline", "84,0")
    passed(f"{name}, the site: offline, a blow in each of two windows, the shared screen, exact odds")

    driver.execute_async_script(_REMOVE_WORKER)
    driver.close()
    driver.switch_to.window(blank)
    with serving(_ROOT, urlsplit(address).port):
        driver.get(f"{address}history")
        gm.see(".member", "32/39")
    passed(f"{name}, the site: a new worker finds every blow")
