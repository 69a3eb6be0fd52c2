"""A turn: one action, and as much movement as it leaves."""

from collections.abc import Callable

from msgspec.structs import replace

from pbp.names import find_name
from pbp.rules.abilities import Ability
from pbp.rules.casting import ability_of, cast, kind_of, prepare, reach_of
from pbp.rules.d20.attacks import Attack, after_drawing, attack_on, can_throw, reach_with, weapon_for, weapons_of
from pbp.rules.d20.blow import guarded, strike
from pbp.rules.d20.checks import attribute_named, make_check
from pbp.rules.d20.damage import plain
from pbp.rules.d20.harm import bleed, interrupt
from pbp.rules.d20.house_rules import rules_of
from pbp.rules.d20.movement import ACTING, DEFENDING, UTMOST, Stride, going_of
from pbp.rules.d20.sheet import Gear, Kind, sheet_of
from pbp.rules.d20.tasks import patient_of, task_for, work_on
from pbp.rules.event_keys import Happening, Refusal
from pbp.rules.events import Moved
from pbp.rules.grid import Going, distance, grid_of
from pbp.rules.illegal import Illegal, item_of, named
from pbp.rules.keys import Condition, Slot
from pbp.rules.moves import Action, Declaration, Move
from pbp.rules.reactions import tidy_ready
from pbp.rules.state import Fighter, Stance
from pbp.rules.table import Mark, Table
from pbp.rules.turn import Turn
from pbp.rules.walking import walk, way_from, way_near, way_to

_NO_STANCE = Stance()
_NEEDS_NO_CARE = (Action.MOVE, Action.DEFEND, Action.COVER, Action.PASS)


class D20Turn(Turn):
    def __init__(self, table: Table, declaration: Declaration) -> None:
        super().__init__(table, declaration)
        self.rules = rules_of(table.state)
        self.stride = Stride(table, self.name)
        self._acted = False
        self._thwarted = False

    def begin(self) -> None:
        table, name = self.table, self.name
        table.change(name, stance=_NO_STANCE, readied=None)
        table.lose(name, Condition.DEFENDING, Condition.DEFENCELESS, told=False)
        self.stride.begin_turn()
        if not table.rehearsing:
            bleed(table, name)

    def action(self, move: Move) -> Callable[[Move], None] | None:
        return {
            Action.ATTACK: self._attack,
            Action.MOVE: self._move,
            Action.DEFEND: self._defend,
            Action.USE: self._use,
            Action.CHECK: self._check,
            Action.READY: self._ready,
            Action.EQUIP: self._equip,
            Action.CONCENTRATE: self._concentrate,
            Action.SUPPORT: self._support,
            Action.INTERACT: self._interact,
            Action.PASS: lambda move: self.table.tell(self.name, Happening.PASSES),
        }.get(move.do)

    def end(self) -> None:
        if self._acted:
            return
        if task := self.me.task:
            work_on(self, task)
        elif self._thwarted and self.stride.within(DEFENDING):
            self._defend(Move(Action.DEFEND))

    def react(self) -> None:
        self.reacting, self.stride.limit = True, ACTING
        self.perform(self.moves[0])

    def strike_with(self, mark: Mark, target: str, ability: Ability, zone: str | None) -> bool:
        weapons = weapons_of(self.me) if ability.with_weapon else []
        weapon = weapons[0] if weapons else None
        makeshift = weapon is not None and weapon.kind is Kind.IMPROVISED
        attack = Attack(weapon, kind_of(ability), reach_of(ability), improvised=makeshift, ability=ability)
        return strike(
            self.table, mark, self.name, target if ability.area else guarded(self.table, target, self.name), attack
        )

    def _may_act(self, share: float = ACTING) -> None:
        if self._acted:
            raise Illegal(Refusal.ONE_ACTION)
        self.stride.require_within(share)

    def _act(self, share: float = ACTING) -> None:
        self._may_act(share)
        self._acted, self.stride.limit = True, share
        if self.me.task:
            interrupt(self.table, self.name)

    # Attacks

    def _attack(self, move: Move) -> None:
        weapon, victim = weapon_for(self.me, move), self.victim(move.target)
        if self._is_moot(victim):
            return
        self._may_act()
        attack = attack_on(self.me, victim, weapon, move, self.rules)
        if (
            weapon
            and attack.shoots_ammunition
            and (weapon.name in self.me.unloaded or self.me.ammo.get(weapon.name) == 0)
        ):
            self._reload(weapon, asked=False)
            return
        if not self._close_in(victim, reach_with(weapon, self.rules), move, throws=can_throw(weapon, self.me, victim)):
            return
        attack = attack_on(self.me, self.table[victim.name], weapon, move, self.rules)
        self._act()
        if self.threaten(victim.name, attack.reach) and (weapon is None or weapon.name not in self.me.dropped):
            target = guarded(self.table, victim.name, self.name)
            strike(self.table, self.table.mark(self.name, Slot.ACT), self.name, target, attack)
            self._use_up(attack, target)

    def _is_moot(self, victim: Fighter) -> bool:
        """There is no free retargeting: that would erase the cost of being slow."""
        if self.spared(victim) and not self.has_fallback(victim):
            self.table.tell(self.name, Happening.TARGET_DOWN, target=victim.name)
        self._thwarted = self._thwarted or self.spared(victim)
        return self.spared(victim)

    def _use_up(self, attack: Attack, target: str) -> None:
        me, item = self.me, attack.gear.name if attack.gear else ""
        if attack.shoots_ammunition:
            ammo = {name: count - (name == item) for name, count in me.ammo.items()}
            self.table.change(self.name, ammo=ammo, unloaded=(*me.unloaded, item))
        elif attack.thrown:
            self.table.tell(self.name, Happening.THREW, name=item)
            self.table.drop(self.name, item, self.table[target].at)

    def _reload(self, weapon: Gear, *, asked: bool) -> None:
        if self.me.ammo.get(weapon.name) == 0:
            raise Illegal(Refusal.NO_AMMO, name=weapon.name)
        if not asked and (self.reacting or self.me.standing.reload is False):
            raise Illegal(Refusal.NOT_LOADED, name=weapon.name)
        self._act()
        self.table.change(self.name, unloaded=tuple(name for name in self.me.unloaded if name != weapon.name))
        self.table.tell(self.name, Happening.RELOADED, name=weapon.name)

    def _close_in(self, target: Fighter, reach: int, move: Move, *, throws: bool = False) -> bool:
        """Steps into reach, or chases as far as ordered. Whether the chaser is still able to act."""
        state, start = self.table.state, self.me.at
        if start and target.at and distance(start, target.at) > reach and not self.reacting:
            grid, going = grid_of(state.map), going_of(state, self.me)
            way = way_near(state, start, target.at, reach, going)
            step = grid.affordable(way, min(self._chase(move, ACTING), self.stride.left(ACTING)), going)
            if step and distance(step[-1], target.at) <= reach:
                self._walk(step, going, move)
            elif not throws:
                self._walk(grid.affordable(way, self._chase(move, ACTING), going), going, move)
        if self.me.able and not throws:
            self._thwarted = True
            self.require_reach(target, reach)
            self._may_act()
        return self.me.able

    def _use(self, move: Move) -> None:
        use = prepare(self, move)
        target = self.table[use.targets[0]] if use.targets else None
        if target and use.ability.strikes and len(use.targets) == 1 and self._is_moot(target):
            return
        self._may_act()
        if target is None or self._close_in(target, reach_of(use.ability), move):
            self._act()
            cast(self, use)

    # Movement

    def _chase(self, move: Move, share: float) -> float:
        cap = self.me.standing.chase if move.distance is None else move.distance
        return self.stride.left(share) if cap is None else min(cap, self.stride.left(UTMOST))

    def _move(self, move: Move) -> None:
        other = self.target(move.toward or move.away_from) if move.toward or move.away_from else None
        acts = any(later.do not in _NEEDS_NO_CARE for later in self.moves)
        budget = self._chase(move, ACTING if acts else DEFENDING)
        if move.distance is not None and not (move.toward and self.me.at):
            self.stride.require_room(move.distance)
        if self.me.at is None:
            metres = budget if move.distance is not None or move.away_from else min(1, budget)
            self.stride.require_room(metres or 1)
            self.table.emit(Moved(self.name, plain(metres), **self.heading(move)))
            self._travel(metres)
            self.stir(move)
            return
        going = going_of(self.table.state, self.me)
        self._walk(self._path(move, self.me.at, other, budget, going), going, move)

    def _path(self, move: Move, start: str, other: Fighter | None, budget: float, going: Going) -> list[str]:
        state, grid = self.table.state, grid_of(self.table.state.map)
        if move.to:
            path = way_to(state, start, move.to, going)
            self.stride.require_room(grid.cost(path, going))
            return path
        if other is None or other.at is None:
            raise Illegal(Refusal.NO_DIRECTION)
        if move.toward and distance(start, other.at) <= 1:
            return []
        self.stride.require_room(1)
        way = (
            way_near(state, start, other.at, 1, going)
            if move.toward
            else way_from(state, start, other.at, budget, going)
        )
        if not way and budget >= going.open:
            raise Illegal(Refusal.NO_WAY)
        return grid.affordable(way, budget, going)

    def _walk(self, path: list[str], going: Going, move: Move) -> None:
        def record(stretch: list[str]) -> None:
            self.table.emit(Moved(self.name, len(stretch), self.me.at, tuple(stretch), **self.heading(move)))
            self._travel(grid_of(self.table.state.map).cost(stretch, going))

        walk(self.table, self.name, path, going, record)

    def _travel(self, metres: float) -> None:
        if self.me.task:
            interrupt(self.table, self.name)
        self.stride.add(metres)

    # The rest

    def _defend(self, move: Move) -> None:
        table, name = self.table, self.name
        ward = self.target(move.target) if move.target else None
        self._thwarted = True  # if the ally or the cover is not there, a plain Defend is left
        if ward:
            self.require_reach(ward, 1)
        cover = self._cover(move.behind) if move.behind else None
        if Condition.DEFENDING not in self.me.conditions:
            self._act(DEFENDING)
            table.gain(name, Condition.DEFENDING, told=False)
            table.tell(name, Happening.DEFENDS)
        if ward and ward.name != name:
            table.change(name, stance=replace(self.me.stance, guarding=ward.name))
            table.tell(name, Happening.GUARDS, target=ward.name)
        if cover:
            table.change(name, behind=cover)
            table.tell(name, Happening.TAKES_COVER, name=cover)

    def _cover(self, typed: str) -> str:
        cover = self.table.state.cover.get(find_name(typed, self.table.state.cover) or "")
        if cover is None:
            raise Illegal(Refusal.UNKNOWN_COVER, name=typed)
        if cover.sturdiness == 0:
            raise Illegal(Refusal.COVER_DESTROYED, name=cover.name)
        if distance(self.me.at, cover.at) > 1:
            raise Illegal(Refusal.OUT_OF_REACH, name=cover.name)
        return cover.name

    def _check(self, move: Move) -> None:
        attribute_named(move.versus or move.skill)
        attribute_named(move.skill)
        patient = patient_of(self, move)
        if patient and not self.table.state.hostile(self.me, patient):
            self._concentrate(move)
            return
        if move.target:
            self.target(move.target)
        self._act()
        make_check(self.table, self.name, move, Slot.ACT)

    def _concentrate(self, move: Move) -> None:
        if self._acted or self.stride.metres:
            raise Illegal(Refusal.WHOLE_TURN)
        task = task_for(self, move)
        if self.me.task and task is not self.me.task:
            interrupt(self.table, self.name)
        self._acted, self.stride.limit = True, 0
        work_on(self, task)

    def _support(self, move: Move) -> None:
        ally = self.target(move.target)
        if ally.name == self.name:
            raise Illegal(Refusal.SELF_TARGET)
        self._act()
        self.table.change(self.name, stance=replace(self.me.stance, supporting=ally.name))
        self.table.tell(self.name, Happening.SUPPORTS, target=ally.name)

    def _ready(self, move: Move) -> None:
        ready, then = tidy_ready(self.table.state, self.me, move)
        if self.action(then) is None:
            raise Illegal(Refusal.NOT_IN_SYSTEM)
        if then.do is Action.ATTACK:
            weapon_for(self.me, then)
        elif then.do is Action.USE:
            ability_of(self.me, then.ability)
        self._act()
        self.hold_ready(ready)

    def _equip(self, move: Move) -> None:
        me = self.me
        item = item_of(move.item or move.weapon or next(iter(me.unloaded), None), sheet_of(me).gear)
        if item.name in me.held and item.name in me.unloaded:
            self._reload(item, asked=True)
            return
        if item.kind is Kind.ARMOUR and item.name not in me.dropped:
            raise Illegal(Refusal.CANNOT_EQUIP, name=item.name)
        dropped = self.pick_up(item.name)
        held = me.held if item.kind in (Kind.ARMOUR, Kind.ITEM) else after_drawing(me, item)
        if item.name not in me.held or set(held) != set(me.held):
            self._act()
        self.table.change(self.name, held=held, dropped=dropped)
        self.table.tell(self.name, Happening.EQUIPPED, name=item.name)

    def _interact(self, move: Move) -> None:
        item = named(move.item or "", sheet_of(self.me).gear)
        if item and item.name in self.me.unloaded:
            self._reload(item, asked=True)
            return
        self._act()
        self.tell_interaction(move)
