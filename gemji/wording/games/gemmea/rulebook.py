"""The rules of Gemmea, to learn from."""

from gemji.wording.rulebook import Rulebook, Section, led, moving, picture, set_out
from referee.games import opening
from referee.rules import Setup


def rulebook() -> Rulebook:
    start = opening(Setup("gemmea"))

    def with_carts(sapphire: str, ruby: str = "a9") -> dict[str, str]:
        return {"carts": f"{sapphire} / {ruby}"}

    return Rulebook(
        "Gemmea",
        "A race of minecarts, for two players.",
        (
            Section(
                "Bring your four carts to the centre first",
                (
                    "Put each cart on a start cell of its team, and take your four tokens. "
                    "Sapphire begins.",
                    "For the camera, keep all four corners of the board in the picture, and spare "
                    "pieces off the cross. Take your hand away after moving, before you clear the "
                    "tiles, and your track is checked too.",
                ),
                (picture("Sapphire is Player 1, and Ruby is Player 2.", start, "a1 s19"),),
            ),
            led(
                "Your turn",
                {
                    "1": "Fill your hand to two tiles from the bag. If you do not like them, put "
                    "both back: that is your turn skipped.",
                    "2": "If you wish, play one token. A Boost needs a free cell outside the "
                    "centre. A Block goes on top of a Boost, yours or not. Tokens are never taken "
                    "back.",
                    "3": "If you wish, move one cart. Build a track from it with one tile or both, "
                    "either face up and any way round. The cart rolls to the cell beyond the "
                    "track's end. Tiles must lie wholly on the arms, and not across a wall, a "
                    "token or a cart.",
                    "4": "Return the tiles that you laid to the bag.",
                },
                moving(
                    "Over two tiles, to the cell beyond the track.",
                    set_out(start, with_carts("k2")),
                    "k2-j6 via 1b k3 k4 6a k5 j5",
                    "k2 k3 k4 k5 j5 j6",
                    "i2 k6",
                ),
            ),
            led(
                "In the mine",
                {
                    "Walls": "No cart rolls through a wall, or off the tip of an arm.",
                    "Rails": "A cart that leaves by the side of an arm rides the rail to the cell "
                    "named on it, and arrives heading inward.",
                    "Boosts": "A cart that reaches a Boost jumps two cells straight on, over "
                    "anything. If it lands on another, it jumps again.",
                    "Blocks": "A Block cancels its Boost, and stops carts like a wall.",
                    "Pushing": "A cart in the way is pushed on by one cell, and meets walls, "
                    "rails, tokens and carts as any cart does. If it cannot go, or the push comes "
                    "round to your cart, or the jumps never end, the move is not allowed.",
                    "The centre": "A cart that gets to the centre, even by a push, is home. Park "
                    "it on the gold. If both teams finish at once, the mover wins.",
                },
                moving(
                    "A Boost clears a wall.",
                    set_out(start, with_carts("r9") | {"p10": "boost 1"}),
                    "r9-n10 via 5a q10 q9",
                    "r9 q9 q10 p10 o10 n10",
                    "m9 r11",
                ),
                moving(
                    "A Block stops the cart.",
                    set_out(start, with_carts("r9") | {"p10": "boost 1, block 2"}),
                    "r9-p10 via 5a q10 q9",
                    "r9 q9 q10 p10",
                    "m9 r11",
                ),
                moving(
                    "The cart in the way is pushed on.",
                    set_out(start, with_carts("k3", "j5")),
                    "k3-j5 via 6a k4 j4",
                    "k3 k4 j4 j5",
                    "i3 k6",
                ),
            ),
        ),
        "Gemmea was designed by first-year students at ICAN in 2019: "
        "orso2p2n.github.io/portfolio/gemmea. This artwork is our own, and so are the rulings on "
        "what they left open: who begins, what a Block does, and the details of pushes, rails and "
        "jumps.",
    )
