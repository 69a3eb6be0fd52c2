"""The open round: all that players and the GM have said toward the next post, and what the rules want next."""

from collections.abc import Collection, Iterator

from pbp.game.app import Game, player_of
from pbp.game.asides import note_absences, rolls_asked, standing_orders
from pbp.game.declarations import Declarations, Declared, Said
from pbp.game.heard import hear
from pbp.messages import Message
from pbp.moves.reading import Status
from pbp.names import name_key
from pbp.render.report import Turns
from pbp.render.words import describe_refusal
from pbp.rules import play
from pbp.rules.moves import Declaration, Source
from pbp.rules.state import State
from pbp.rules.steps import Ask, Idle, Inputs, Over, Step
from pbp.store.record import Order
from pbp.store.remarks import Concern, Notice, notice


def is_fighting(state: State, ordered: Collection[str] = ()) -> bool:
    """An order to a hidden enemy starts a fight."""
    return not isinstance(play.next_step(state, ordered), Idle | Over)


class Round:
    def __init__(self, game: Game, state: State) -> None:
        self.game = game
        self.state = state
        self.progress = game.progress
        self.heard, self._unheard = hear(game, state)
        note_absences(game, state, self.heard)
        self.fighting = is_fighting(state, game.record.pending.orders)
        self._posted = Declarations(state, self.progress, self.heard if self.fighting else ())
        unspent = [post for post in self.heard if post.stored.number > self.progress.read_up_to]
        self.standing = standing_orders(unspent)
        self.rolls = rolls_asked(unspent, self.progress.rolled, fighting=self.fighting)

    def basis(self, who: str) -> int:
        return self._posted.latest_tick(who)

    @property
    def orders(self) -> dict[str, Order]:
        """The GM's word on a player's move lapses when the player says something new."""
        return {
            who: order
            for who, order in self.game.record.pending.orders.items()
            if self._can_act(who) and order.basis == self.basis(who)
        }

    @property
    def posted(self) -> dict[str, Declared]:
        """In the order of the posts."""
        by_post = sorted(self._posted.declared.items(), key=lambda item: item[1].action.number)
        return {who: declared for who, declared in by_post if self._can_act(who)}

    @property
    def unclear(self) -> dict[str, Said]:
        orders = self.orders
        return {who: said for who, said in self._posted.unclear().items() if self._can_act(who) and who not in orders}

    @property
    def answered(self) -> set[str]:
        """Those who have posted, though no move of theirs counts yet."""
        return {*self.unclear, *self._posted.late()}

    @property
    def away(self) -> tuple[str, ...]:
        return tuple(
            fighter.name
            for fighter in self.state.cast.values()
            if fighter.is_player and fighter.able and name_key(player_of(fighter)) in self.game.record.away
        )

    @property
    def declarations(self) -> dict[str, Declaration]:
        found = {who: declared.declaration for who, declared in self.posted.items()}
        for who, order in self.orders.items():
            after = found[who].after if who in found else None
            found[who] = Declaration(who, order.moves, Source.POST if order.basis else Source.ORDER, after)
        clock = self.game.record.clock
        for who in filter(self._can_act, (*clock.timed_out, *clock.excused, *self.away)):
            found.setdefault(who, Declaration(who, source=Source.STANDING))
        return found

    @property
    def step(self) -> Step:
        return play.next_step(self.state, self.declarations)

    @property
    def inputs(self) -> Inputs:
        pending = self.game.record.pending
        return Inputs(
            declarations=tuple(self.declarations.values()),
            standing=self.standing,
            rulings=tuple(waiting.ruling for waiting in pending.rulings),
            rolls=(*self.rolls.asked, *pending.rolls),
        )

    def doubtful(self) -> dict[str, Said]:
        """By character, the post whose reading the GM should see before the dice."""
        orders = self.orders
        unsure = {
            who: said
            for who, declared in self.posted.items()
            for said in declared.sources
            if who not in orders and not said.reading.sure
        }
        return unsure | self.unclear

    def turns(self) -> Turns | None:
        step, clock = self.step, self.game.record.clock
        if not self.fighting:
            return None
        order, declarations = play.waiting_order(self.state), self.declarations
        due, later = (step.names, step.later) if isinstance(step, Ask) else ((), ())
        deadline = min((clock.due[who].until for who in due if who in clock.due), default=None)
        return Turns(
            round=self.state.round,
            order=order,
            declared=tuple(who for who in order if self._has_declared(who, declarations)),
            due=due,
            later=later,
            away=self.away,
            deadline=deadline,
            round_deadline=clock.ends if deadline and clock.ends and clock.ends > deadline else None,
            standing_orders=self.game.settings.times_out,
        )

    def notices(self) -> list[Notice]:
        return [*self._unheard, *self._posted.notices(), *self.rolls.notices, *self._doubts(), *self._objections()]

    def _can_act(self, who: str) -> bool:
        return who in self.state.cast and self.state.cast[who].able

    def _has_declared(self, who: str, declarations: dict[str, Declaration]) -> bool:
        fighter = self.state.cast[who]
        if not fighter.is_player:
            return fighter.intention is not None
        return who in declarations and declarations[who].source is not Source.STANDING

    def _doubts(self) -> Iterator[Notice]:
        for who, said in {said.number: (who, said) for who, said in self.doubtful().items()}.values():
            for doubt in said.reading.doubts:
                warning = Message("{who}, post {post}: {why}", who=who, post=said.post.id, why=doubt.message())
                yield notice(Concern.UNCLEAR, warning, post=said.post.id, who=who)
        for post in self.heard if self.fighting else ():
            silent = [who for who in post.actors if who not in self.declarations and self._can_act(who)]
            if silent and post.reading.status is Status.NONE and not post.reading.sure:
                warning = Message(
                    "Post {post} by {author} is taken for story, not a move.", post=post.id, author=post.author
                )
                yield notice(Concern.UNCLEAR, warning, post=post.id, who=silent[0])
        for who in self.orders:
            if self.state.cast[who].intention:
                warning = Message(
                    "The intention of {who} is out and binds, so your order is for the next round.", who=who
                )
                yield notice(Concern.NOTE, warning, who=who)
        for who, declared in self._posted.declared.items():
            if not self._can_act(who):
                warning = Message(
                    "{who} cannot act, so post {post} is not played.", who=who, post=declared.action.post.id
                )
                yield notice(Concern.NOT_APPLIED, warning, post=declared.action.post.id)
            elif declared.only_stance and who not in self.orders:
                warning = Message("{who} has only set a defence, which is taken as the whole turn.", who=who)
                yield notice(Concern.NOTE, warning, post=declared.action.post.id, who=who)

    def _objections(self) -> Iterator[Notice]:
        language, posted = self.game.settings.language, self.posted
        for who, declaration in self.declarations.items():
            for refused in play.objections(self.state, declaration):
                warning = Message("{who} will be refused: {why}", who=who, why=describe_refusal(refused, language))
                yield notice(
                    Concern.ILLEGAL, warning, who=who, post=posted[who].action.post.id if who in posted else None
                )
