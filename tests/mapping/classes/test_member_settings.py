from dataclasses import dataclass
from typing import Annotated

import pytest

from shapeshift import Member
from tests.support import read, refused, round_trip, wire


@dataclass
class Names:
    user_id: int = 0
    parseHTTPResponse2: int = 0
    _id: int = 0
    from_: int = 0


@pytest.mark.parametrize(
    ("naming", "expected"),
    [
        ("camel", "userId parseHttpResponse2 _id from"),
        ("pascal", "UserId ParseHttpResponse2 _Id From"),
        ("kebab", "user-id parse-http-response2 _id from"),
        ("snake", "user_id parse_http_response2 _id from"),
        ("upper_snake", "USER_ID PARSE_HTTP_RESPONSE2 _ID FROM"),
        ("upper_kebab", "USER-ID PARSE-HTTP-RESPONSE2 _ID FROM"),
        (str.title, "User_Id Parsehttpresponse2 _Id From_"),
    ],
)
def test_naming(make, naming, expected):
    assert " ".join(wire(make(naming=naming), Names())) == expected
    round_trip(make(naming=naming), {"dict_key": Names(1, 2, 3, 4)}, dict[str, Names])


def test_a_collision_of_names_is_an_error(make):
    @dataclass
    class Twice:
        user_id: int
        userId: int

    with pytest.raises(TypeError, match="Twice: user_id and userId would both be named 'userId'"):
        make(naming="camel").contract(Twice)


@dataclass
class Player:
    health: Annotated[int, Member(aliases=["hp"])]
    title: Annotated[str | None, Member(omit_none=True)]
    login: Annotated[str, Member(name="user name")] | None = None
    motto: Annotated[str | None, Member(omit_none=True)] = "hello"
    score: Annotated[int, Member(write_if=lambda score: score > 0)] = 0
    socket: Annotated[range | None, Member(ignore=True)] = None


def test_member_settings(make):
    s = make(naming="pascal")
    assert wire(s, Player(5, None, socket=range(1))) == {"Health": 5, "user name": None, "Motto": "hello"}
    assert read(s, {"hp": 5, "Socket": 1}, Player) == Player(5, None)
    round_trip(s, Player(5, "sir", "x", None, 3), Player)
    with refused("$.Health", "duplicate key"):
        read(s, {"Health": 1, "hp": 5}, Player)
    with refused("$.Score", "write_if of score raised TypeError"):
        s.serialize(Player(5, None, score=None))


def test_settings_for_a_class_that_is_not_ours(make):
    s = make(members={Player: {"health": Member(name="life"), "motto": Member(ignore=True)}})
    assert wire(s, Player(5, None)) == {"life": 5, "user name": None}
    assert read(s, {"hp": 5}, Player).health == 5
    with pytest.raises(TypeError, match="helth, which is not a member of Player"):
        make(members={Player: {"helth": Member()}}).contract(Player)


@pytest.mark.parametrize("member", [Member(ignore=True), Member(write_if=bool)])
def test_a_member_that_may_be_left_out_needs_a_default(make, member):
    with pytest.raises(TypeError, match=r"Player\.health: .*no default"):
        make(members={Player: {"health": member}}).contract(Player)
