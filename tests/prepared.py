"""The campaign that many tests start from is played once."""

_FILES = {}


def prepared(cli, *lines):
    """Gives `cli` a new campaign in which those lines were played."""
    if lines in _FILES:
        cli.path.write_bytes(_FILES[lines])
    else:
        for line in ("new", *lines):
            cli(line)
        _FILES[lines] = cli.path.read_bytes()
    return cli
