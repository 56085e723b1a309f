"""The kernel's dice, for the real rules to roll. It shares no code with the lab."""

WORD = 2**64
GOLDEN = 0x9E3779B97F4A7C15


def splitmix(word):
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB % WORD
    return word ^ word >> 31


class Stream:
    """A `Roller` that keeps what it was asked: `rolls` by purpose, and in `draws` the faces of every die."""

    def __init__(self, seed, fight):
        self.word = splitmix((splitmix(seed % WORD) + fight * GOLDEN) % WORD)
        self.rolls, self.draws = [], []

    def below(self, faces):
        self.word = (self.word * 0xD1342543DE82EF95 + 1) % WORD
        self.draws.append(faces)
        return (self.word >> 32) * faces >> 32

    def roll(self, purpose, dice):
        self.rolls.append((purpose.partition("-")[0], str(dice)))
        return tuple(self.below(faces) + 1 for faces in dice.sides)
