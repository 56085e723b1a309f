def open_dialog(page, address):
    """By its address, for tests of what it holds rather than of the way to it."""
    page.evaluate("async address => (await import('/static/shared/dialogs.js')).openDialog(address)", address)
    return page.locator("dialog[open]")
