"""What the GM sees of a round before any die: the readings, the doubts and the enemies' orders."""

from collections.abc import Iterator

from pbp.game.proposals import Proposal
from pbp.game.round import Round
from pbp.messages import Language, Message
from pbp.render.words import describe_move
from pbp.rules import play
from pbp.rules.moves import Declaration, Source


def review_text(current: Round, proposal: Proposal) -> str:
    language = current.game.settings.language
    return "\n".join(line.text(language) for line in _lines(current, proposal, language))


def describe_turn(declaration: Declaration, language: Language) -> Message:
    if declaration.source is Source.STANDING and not declaration.moves:
        return Message("standing orders")
    moves = "; ".join(describe_move(move, language) for move in declaration.moves)
    return Message("{moves}", moves=moves) if moves else Message("nothing")


def _lines(current: Round, proposal: Proposal, language: Language) -> Iterator[Message]:
    state, inputs, doubtful = current.state, proposal.inputs, current.doubtful()
    yield Message("Round {round}, before the dice:", round=state.round)
    players = [each for each in inputs.declarations if state.cast[each.who].is_player]
    for declaration in (*players, *play.planned(state, inputs)):
        yield Message("{who}: {moves}", who=declaration.who, moves=describe_turn(declaration, language))
        for doubt in doubtful[declaration.who].reading.doubts if declaration.who in doubtful else ():
            yield Message("  ? {doubt}", doubt=doubt.message())
    for who in play.needs_gm(state, inputs):
        yield Message("{who} waits for your word: an order, or a trigger to judge.", who=who)
