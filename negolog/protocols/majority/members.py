"""The players of a ring: the chair, and a member that has a seat in each of its pairs."""

from negolog.dialogue import Move, Turn, View


class ChairPlayer:
    """The chair has no discretion: it says what the rules show it to be due."""

    def hear(self, move: Move) -> None:
        pass

    def speak(self, view: View) -> Turn:
        return Turn(view.public)
