"""What requests carry: parameters in the query, named as on the command line, and a file as the body."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from starlette.requests import Request

import gops_solver as gops
from gops_solver.frontend import MAX_NAME, GameName, Objective, Order, Ties, parse_card, size_text
from gops_solver.web import limits
from gops_solver.web.limits import Refusal

Card = Annotated[int, BeforeValidator(parse_card)]
Points = Annotated[int, BeforeValidator(lambda text: text.replace("−", "-"))]  # the page's own figures have that minus


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt name must not be answered for the default


class RulesQuery(Query):
    game_name: GameName | None = Field(None, alias="rules")
    cards: int | None = None
    objective: Objective | None = None
    ties: Ties | None = None
    order: Order | None = None
    prize_deck: str | None = None

    def given_rules(self) -> dict[str, Any]:
        given = self.model_dump(include={"cards", "objective", "ties", "order"}, exclude_none=True)
        return given if self.prize_deck is None else given | {"prize_deck": gops.parse_prizes(self.prize_deck)}

    def rules(self) -> gops.Rules:
        given = self.given_rules()
        rules = gops.Rules.named(self.game_name, **given) if self.game_name else gops.Rules(**given)
        check_deck(rules.cards)
        return rules


class PositionQuery(RulesQuery):
    mine: str | None = None
    theirs: str | None = None
    prizes: str | None = None
    showing: str | None = None
    lead: Points | None = None
    pot: Points | None = None

    def position(self, rules: gops.Rules) -> gops.Position:
        typed = self.model_dump(include={"mine", "theirs", "prizes", "showing", "lead", "pot"})
        return gops.parse_position(rules, **typed)


class AdviceQuery(PositionQuery):
    approximate: bool = False


class StepQuery(PositionQuery):
    my_bid: Card
    their_bid: Card


class OpeningQuery(RulesQuery):
    format: str = "json"


class GameQuery(RulesQuery):
    opponent: str | None = None
    table: str | None = Field(None, max_length=MAX_NAME)
    """The name of the file that is the body. It gives the format and the player's name, and is never opened."""


class BidQuery(Query):
    round: int
    card: Card


class FollowQuery(RulesQuery):
    """Each list is in the order played."""

    prizes: str = ""
    mine: str = ""
    theirs: str = ""


class ChosenGameQuery(RulesQuery):
    """The aim is the one to judge by. The other rules, `column` and `from_zero` say what a log does not."""

    game: int | None = None
    seat: int = Field(1, ge=1, le=2)
    approximate: bool = False
    column: list[str] = Field([])
    from_zero: Literal["all", "bids"] | None = None

    def file(self, data: bytes) -> "gops.GameFile":
        stated = self.given_rules()
        if self.game_name:
            named = self.rules()
            stated |= {rule: value for rule, value in gops.written_rules(named).items() if rule != "order"}
        stated.pop("objective", None)
        columns = {role: heading for role, _, heading in (text.partition("=") for text in self.column)}
        return gops.GameFile(data, columns=columns, from_zero=self.from_zero, **stated)

    def judged_by(self, record: gops.Record) -> gops.Rules:
        aim = self.rules().objective if self.game_name else self.objective
        return replace(record.rules, objective=aim or record.rules.objective)


class ReviewQuery(ChosenGameQuery):
    from_round: int = 1


def check_deck(cards: int) -> None:
    if cards > limits.MAX_CARDS:
        raise gops.InputError(f"The page takes decks of 1 to {limits.MAX_CARDS} cards. Use the command line for more.")


async def upload(request: Request) -> bytes:
    """The body, read no further than the limit."""
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > limits.MAX_UPLOAD_BYTES:
            limit = size_text(limits.MAX_UPLOAD_BYTES)
            raise Refusal(413, "too-large", f"An upload can have {limit} at most. Use the command line for more.")
    return bytes(data)
