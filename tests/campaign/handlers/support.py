def cast(cli):
    return {each["name"]: each for each in cli.json("show")["characters"]}


def order(cli):
    return cli.json("show")["order"]


def marker(cli):
    shown = cli.json("show")
    return shown["turn"], shown["acting"]


def told(cli, line, lang="en"):
    """The headline of the entry, without its number."""
    return cli(f"{line} --lang {lang}").splitlines()[0].partition("  ")[2]
