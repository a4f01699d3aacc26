"""What one picture cannot show: pieces under others, and tiles that have been cleared."""

from referee.pieces import Board, Cell, Kit, Token, Track
from vision.gemmea import marker_ids
from vision.gemmea.reading import KitReading


class KitMemory:
    def __init__(self) -> None:
        self._carts: dict[Cell, int] = {}
        """With those that are hidden for now."""
        self._standing: dict[Cell, int] = {}
        """The carts when they were last all accounted for."""
        self._tokens: list[Token] = []
        self._tracks: dict[Track, dict[Cell, int]] = {}
        self._cleared: dict[Track, dict[Cell, int]] = {}
        """In both, each tile has the carts as they stood before it was laid."""
        self._tops: dict[Cell, object] = {}

    def board(self, reading: KitReading) -> Board:
        unread = reading.unread
        carts = {cell: player for cell, player in self._carts.items() if cell in unread}
        carts |= reading.carts
        self._follow_tracks(reading, carts)
        self._follow_tokens(reading)
        self._carts = carts
        if len(carts) + sum(reading.home) == marker_ids.CART_COUNT:
            self._standing = carts
        kit = Kit(
            dict(reading.carts),
            tuple(reading.home),
            tuple(self._tokens),
            tuple(self._tracks),
            self._cleared,
            reading.too_small,
        )
        covered = unread.difference(cell for track in self._tracks for cell in track.cells)
        return Board(covered=covered, changed=self._changed(reading), kit=kit)

    def _follow_tracks(self, reading: KitReading, carts: dict[Cell, int]) -> None:
        unread, faces = reading.unread, {track.face[0] for track in reading.tracks}

        def hidden(track: Track) -> bool:
            """Such as by a cart that is on its way over it."""
            elsewhere = track.face[0] in faces or not reading.empty.isdisjoint(track.cells)
            return not elsewhere and not unread.isdisjoint(track.cells)

        before = self._tracks
        lying = [*filter(hidden, before), *reading.tracks]
        self._tracks = {track: before.get(track, self._standing) for track in lying}
        laid_anew = not before.keys() >= set(lying)
        known = {} if laid_anew else self._cleared | before
        near = {other for track in known for cell in track.cells for _, other in cell.neighbours()}
        may_have_run = not near.isdisjoint(unread.intersection(carts))
        # A move can take many looks. Only carts that are seen unmoved show that tiles were tried.
        self._cleared = {
            track: then
            for track, then in known.items()
            if track not in lying and (then != carts or may_have_run)
        }

    def _follow_tokens(self, reading: KitReading) -> None:
        def still_there(token: Token) -> bool:
            if top := reading.tokens.get(token.cell):
                return token == top or (top.blocks and not token.blocks)
            return token.cell in marker_ids.ARMS and token.cell not in reading.empty

        kept = list(filter(still_there, self._tokens))
        self._tokens = kept + sorted(set(reading.tokens.values()).difference(kept))

    def _changed(self, reading: KitReading) -> frozenset[Cell]:
        tops: dict[Cell, object] = dict.fromkeys(reading.empty)
        tops |= {cell: track for track in reading.tracks for cell in track.cells}
        tops |= {**reading.tokens, **reading.carts}
        changed = frozenset(cell for cell, top in tops.items() if top != self._tops.get(cell))
        self._tops |= tops
        return changed
