"""What requests carry: parameters in the query, named as on the command line, and a file as the body."""

from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import Request

import gops_solver as gops
from gops_solver.game.record import MAX_NAME
from gops_solver.game.rules import Objective, Order, Rules, Ties
from gops_solver.support.errors import InputError
from gops_solver.support.quantities import size_text
from gops_solver.web import limits
from gops_solver.web.limits import Refusal


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt name must not be answered for the default


class RulesQuery(Query):
    cards: int = Rules.cards
    objective: Objective = Rules.objective
    ties: Ties = Rules.ties
    order: Order = Rules.order

    def rules(self) -> Rules:
        check_deck(self.cards)
        return Rules(self.cards, self.objective, self.ties, self.order)


class PositionQuery(RulesQuery):
    mine: str | None = None
    theirs: str | None = None
    prizes: str | None = None
    showing: str | None = None
    lead: int | None = None
    pot: int | None = None

    def position(self, rules: Rules) -> "gops.Position":
        typed = self.model_dump(include={"mine", "theirs", "prizes", "showing", "lead", "pot"})
        return gops.parse_position(rules, **typed)


class AdviceQuery(PositionQuery):
    approximate: bool = False


class StepQuery(PositionQuery):
    my_bid: str
    their_bid: str


class OpeningQuery(RulesQuery):
    format: str = "json"


class GameQuery(RulesQuery):
    opponent: str | None = None
    table: str | None = Field(None, max_length=MAX_NAME)
    """The name of the file that is the body. It gives the format and the player's name, and is never opened."""


class BidQuery(Query):
    round: int
    card: str


class FollowQuery(RulesQuery):
    """Each list is in the order played."""

    prizes: str = ""
    mine: str = ""
    theirs: str = ""


class ChosenGameQuery(Query):
    game: int | None = None
    seat: int = Field(1, ge=1, le=2)
    objective: Objective | None = None
    approximate: bool = False


class ReviewQuery(ChosenGameQuery):
    from_round: int = 1


def check_deck(cards: int) -> None:
    if not 1 <= cards <= limits.MAX_CARDS:
        raise InputError(f"The page takes decks of 1 to {limits.MAX_CARDS} cards. Use the command line for more.")


async def upload(request: Request) -> bytes:
    """The body, read no further than the limit."""
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > limits.MAX_UPLOAD_BYTES:
            limit = size_text(limits.MAX_UPLOAD_BYTES)
            raise Refusal(413, "too-large", f"An upload can have {limit} at most. Use the command line for more.")
    return bytes(data)
