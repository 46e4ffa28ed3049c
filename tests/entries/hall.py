"""What pupils and their teacher ask of a real server's contest."""

from base64 import b64encode
from datetime import UTC, datetime, timedelta

from tests.processes import wait_for

BRIEF = "[rooms.contest]\nmin_move_ms = 5\ntick_ms = 10\nmax_ticks = 4\nsnakes_per_game = 2"


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


class Hall:
    def __init__(self, server, room="contest"):
        self.server = server
        self._path = f"/api/rooms/{room}"

    def as_pupil(self, action, name, status=200, **fields):
        """Post with no token. A `status` of None accepts any, and returns the whole response."""
        body = {"name": name, "secret": "hers", **fields}
        response = self.server.http.post(
            f"{self._path}/{action}", json=body, headers={"Authorization": ""}
        )
        if status is None:
            return response
        assert response.status_code == status, response.text
        return response.json()

    def enter(self, name, code, status=200, files=None):
        encoded = {path: b64encode(content).decode() for path, content in (files or {}).items()}
        return self.as_pupil("brains/enter", name, status, code=code, files=encoded)

    def entry_of(self, name):
        return self.as_pupil("brains/entry", name)["entry"]

    def order(self, action, **fields):
        response = self.server.http.post(f"{self._path}/{action}", json=fields)
        assert response.is_success, response.text
        return response.json()

    def get(self, view):
        return self.server.http.get(f"{self._path}/{view}")

    def contest(self):
        return self.get("contest").json()

    def rows(self):
        return {row["name"]: row for row in self.contest().get("ladder", ()) if not row["bot"]}

    def wait_for_games(self, name, games):
        """Return an entrant's row, once it has played so many games."""
        wait_for(lambda: self.rows().get(name, {}).get("games", 0) >= games, 60)
        return self.rows()[name]

    def mark(self, **choices):
        self.order("marking", **choices)
        return self.wait_for_marks()

    def wait_for_marks(self):
        wait_for(lambda: self.get("marking").json().get("finished"), 60)
        return self.get("marking").json()
