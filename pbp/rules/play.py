"""The door to the rules: all that a game asks of them, whichever system is playing."""

from collections.abc import Collection, Mapping

from pbp.rules.dice import Dice
from pbp.rules.events import Refused
from pbp.rules.moves import Declaration
from pbp.rules.scene import Scene
from pbp.rules.state import Fighter, State
from pbp.rules.steps import Inputs, Outcome, Step


def open_scene(scene: Scene, inputs: Inputs, dice: Dice, carried: Mapping[str, Fighter]) -> Outcome:
    """The opening post: wounds and wear carried over by name, then the first round's order and intentions."""
    raise NotImplementedError


def next_step(state: State, declared: Collection[str]) -> Step:
    """`declared` names everyone with a declaration or a GM's order waiting."""
    raise NotImplementedError


def resolve(state: State, inputs: Inputs, dice: Dice) -> Outcome:
    """One result post: from here to the next turn that needs a player, or to the end of the fight."""
    raise NotImplementedError


def announce(state: State, inputs: Inputs) -> Outcome:
    """The intentions that the next player must see. They then bind. Only declarations are used."""
    raise NotImplementedError


def interlude(state: State, inputs: Inputs, dice: Dice) -> Outcome:
    """Rulings, rolls and standing orders posted alone. Nobody's turn is disturbed."""
    raise NotImplementedError


def objections(state: State, declaration: Declaration) -> tuple[Refused, ...]:
    """What is illegal whatever the dice and the others do."""
    raise NotImplementedError


def needs_gm(state: State, inputs: Inputs) -> tuple[str, ...]:
    """Who needs the GM before the dice: NPCs that wait for an order, and those with a trigger in prose."""
    raise NotImplementedError


def planned(state: State, inputs: Inputs) -> tuple[Declaration, ...]:
    """Each NPC's likely moves, the hidden included: for the GM's eyes."""
    raise NotImplementedError


def locked(state: State, who: str, declared_since: Collection[str]) -> bool:
    """Whether a declaration can no longer be replaced, given who has declared or been announced after it."""
    raise NotImplementedError


def waiting_order(state: State) -> tuple[str, ...]:
    """Who can act in this round and is known to the players, in the order of declaring."""
    raise NotImplementedError
