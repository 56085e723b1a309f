"""How much the lab takes on. Past the exact budgets it simulates; past the others it refuses."""

BLOWS = 1_000
FIGHTS = 10**10
THREADS = 256
VARIANTS = 50
GRID = 200
FOES = 50
LAST_TURN = 100
# Turns that are played after a fight, while the winners bandage or effects run.
AFTERMATH = 100

DEFAULT_FIGHTS = 100_000
DEFAULT_RISK = 10
DEFAULT_BLOWS = 10
DEFAULT_ARMOUR_BLOWS = 5

EXACT_STATES = 1_000_000
EXACT_MOVES = 100_000_000
EXACT_WEAR_STATES = 5_000
VOLLEYS = 1_000_000

# Rows of the simulator's tables. The real rules are asked once for each impact and soak.
IMPACTS = 50_000
RANKINGS = 200_000
SOAKS = 500_000
POOL_POINTS = 2_000_000
# A hundred of the largest scaled number still add up within 64 bits.
SCALED = 2**55
