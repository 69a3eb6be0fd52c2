"""A thread as the verifier sees it: who said which receipt, and where."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from pbp.dice.chain import LAST_PHASE, ROOT_LINK, Chain
from pbp.dice.cut import cut_of
from pbp.dice.receipts import Closing, Opening, Receipt, Rolls


class Posting(Struct, frozen=True):
    """One post's own words, or a whole text of which nothing else is known."""

    text: str
    id: str = ""
    account: str | None = None  # the same for all posts of one author; None for bare text
    author: str = ""
    posted_at: datetime | None = None

    @property
    def cut(self) -> str:
        return cut_of(self.id, self.posted_at)


class Claim(Struct, frozen=True):
    receipt: Receipt
    posting: Posting
    place: int  # in the thread

    @property
    def account(self) -> str | None:
        return self.posting.account


def proved_link(receipt: Receipt, chain: Chain) -> int | None:
    """Which link of the chain the receipt reveals, if its key is truly that link."""
    match receipt:
        case Rolls(key=str(key), hidden=False) if receipt.phase <= LAST_PHASE:
            return receipt.phase if chain.holds(key, receipt.phase) else None
        case Rolls(key=str(key), hidden=True) | Closing(key=str(key)):
            return ROOT_LINK if chain.holds(key, ROOT_LINK) else None
    return None


def openings(claims: Iterable[Claim]) -> list[tuple[Claim, Opening]]:
    return [(claim, claim.receipt) for claim in claims if isinstance(claim.receipt, Opening)]
