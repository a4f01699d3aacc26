"""What is said in every game."""

from gemji.wording.lines import line

TAKE_BACK = "Please take it back."
PUT_BACK = "Please put it back."
LOOK = "Look {place}."
AT_CELL = ("Column {column},|{from_left} from your left,", "row {row}.|{from_you} row from you.")
AT_SECOND_CELL = tuple(phrase.replace("{", "{to_") for phrase in AT_CELL)

NOTHING = line("")
"""For a kind of move or news in a log that this release has no words for."""
ADDRESS = line("", "Player {player},")
WHERE = line("", *AT_CELL)
TO_PLAY = line("", "Player {player} to play.")
PLAYERS = line("", "{several} players.")
RESTORED = line("Thank you", "Thank you.")
FORCED = line("Accepted", "All right, that counts.")
TOOK_BACK = line(
    "Move taken back", "Player {player}'s move is taken back.|That move is taken back."
)
FOUL_TAKEN_BACK = line("Foul taken back", "The foul is taken back.", "Every legal move stands.")
CORRECTION_TAKEN_BACK = line("Correction taken back", "The correction is taken back.")
END_TAKEN_BACK = line("Play on", "The game is not ended after all.")
CORRECTED = line("Corrected", "I have corrected that.")
WON = line("Player {player} wins!", "Player {player} wins!", "Well played.")
COUNTED = line("", "That is by my count.", "If you still have tiles, press undo.")
OFFER_END = line("Accept a tie?", "Nobody can move.", "Press accept to end the game as a tie.")
TIED = line("A tie!", "It is a tie!", "Well played.")
ENDED = line("Game ended", "The game is ended.")
GAME_OVER = line("Game over", "The game is over.", "Clear the table to play again.")
OTHER_FOUL = line("Take it back", "That move is not allowed.", cure=TAKE_BACK)

NOTICES = {
    "cannot-see": line("Can't see this tile", "I can't see one of the tiles.", LOOK),
    "played-on": line(
        "Go back, or accept",
        "The table does not match the game.",
        "Go back to the last good move, or press accept to play on from here.",
    ),
    "match-table": line("Match the screen", "Please make the table match the screen."),
    "upset": line(
        "Put them back",
        "To go on with this game, put its pieces back as the screen shows.",
    ),
    "table-matches": line("Thank you", "Thank you."),
    "joined": line("Joined", "I will follow the game from here.", *TO_PLAY.phrases),
    "new-game": line("New game", "Ready for a new game.", idle=True),
    "paused": line("Paused", "Paused.", idle=True),
    "unpaused": line("Play on", "I am watching again."),
    "nothing-to-undo": line("Nothing to undo", "There is no move to take back."),
    "nothing-to-accept": line("Nothing to accept", "There is nothing to accept."),
    "no-game": line("No game yet", "No game has begun yet."),
    "setting-up": line("Setting up"),
    "cleared": line("New game", "Ready for a new game.", idle=True),
    "revised": line(
        "My mistake",
        "Sorry, I had that wrong, and it is Player {player} to play.|Sorry, I had that wrong.",
    ),
    "players": line("{several} players|Players counted", *PLAYERS.phrases),
    "other-game": line("Another game?", "That is not the game that was chosen."),
    "answered": RESTORED,
}
NO_FOUL = line("My mistake", "Sorry, that was no foul after all.")
CHOOSE_AGAIN = line("", "Please start a new game, or change the setting.")

_IF_NOT = "If not, press undo."
QUESTIONS = {
    "drew": line("Did Player {player} draw?", "Did Player {player} draw a tile?", _IF_NOT),
    "whose-move": line("Was that Player {player}?", "Was that Player {player}'s move?", _IF_NOT),
    "changed-mind": line(
        "A changed mind?", "Or did Player {player} change their mind?", "If so, press accept."
    ),
}

# The referee's own state.
READY = line("Ready", "The referee is ready.", idle=True)
RESUMED = line("Play on", "The referee is ready.", "Your game is saved.", *TO_PLAY.phrases)
BLIND = line("Can't see the table", "I can't see the table.", "Please check the light.")
NO_CAMERA = line("No camera", "I have lost the camera.", "Please check its cable.", idle=True)
SEEING = line("I can see again", "I can see again.")
NOT_SAVING = line("Not saving", "I can't save the game, but you can play on.")
SAVING = line("Saved", "Your game is saved.")
REFUSED = line("Can't do that", "Sorry, I can't do that.")
SHUTTING_DOWN = line("Shutting down", "Shutting down.", "Wait ten seconds before you unplug me.")

# The lesson.
LAY_OUT = line(
    "Lay these tiles",
    "Lay nine tiles side by side in two rows, as the screen shows.",
    "Then take your hands away.",
)
TURN_TILES = line(
    "Turn each one right", "Give each tile a quarter turn clockwise.", "Then take your hands away."
)
TURN_AGAIN = line("Turn each one again", "Once more.", "Give each tile a quarter turn clockwise.")
NOT_ALL_TURNED = line("Turn the rest", "Some tiles still need their turn.")
NO_LAYOUT = line(
    "Can't find them", "I can't find the nine tiles.", NOTICES["match-table"].phrases[0]
)
LEARNING = line("Learning", "Thank you.", "I need a moment to learn.")
LEARNT = line("Learnt", "I can read your tiles better now.")
NOTHING_TO_LEARN = line("No change", "I read your tiles as well without the lesson.")
NOT_LEARNT = line("No change", "That lesson did not help.", "Check the layouts, and try again.")
