"""A scene's odds, while the GM waits."""

from time import perf_counter

from pbp.game.simulation import simulate
from pbp.rules.odds import Odds
from pbp.rules.scene import Scene

MOST_FIGHTS = 500
_SECONDS = 3
_SEED = 1


def forecast(scene: Scene) -> Odds:
    """A crowded scene gets fewer fights, and so a wider margin."""
    began = perf_counter()
    trial = simulate(scene, 2, _SEED, cores=1)
    fights = min(MOST_FIGHTS, int(trial.fights * _SECONDS / (perf_counter() - began)))
    return simulate(scene, fights, _SEED, cores=1) if fights > trial.fights else trial
