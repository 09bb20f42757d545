"""An owner and her group, made through the app once. Each test gets a copy of the data and profiles."""

import shutil
from socket import create_server

from tests.e2e.people import DESKTOP, PHONE, Person
from tests.e2e.server import serving

CODE = [1, 0, 2, 0, 1]
DEVICES = {"owner": DESKTOP, "phone": PHONE}


class Beginnings:
    def __init__(self, folder):
        self._folder = folder
        # A profile's storage belongs to its origin, so these ports stay taken between tests.
        self._sockets = {name: create_server(("127.0.0.1", 0)) for name in DEVICES}
        self.route = None

    def copy(self, playwright, stage, target):
        """The stage is "owner", or "group" for the time after the phone has joined."""
        if self.route is None:
            self._make(playwright)
        shutil.copytree(self._folder / stage, target, dirs_exist_ok=True)

    def person(self, playwright, name, folder, server):
        fragment = f"/#/routes/{self.route}" if self.route else ""
        return Person(playwright, folder / name, server, DEVICES[name], self._sockets[name].dup(), fragment)

    def close(self):
        for socket in self._sockets.values():
            socket.close()

    def _make(self, playwright):
        shutil.rmtree(self._folder, ignore_errors=True)
        route = self._act(playwright, "owner", "owner", _start_group)
        shutil.copytree(self._folder / "owner", self._folder / "group")
        self._act(playwright, "group", "phone", lambda phone: phone.join(CODE, "Pia"))
        self.route = route

    def _act(self, playwright, stage, name, steps):
        with serving(self._folder / stage) as server:
            person = self.person(playwright, name, self._folder / stage, server)
            try:
                steps(person)
                person.sees("Aussichtsturm")
                person.ready_for_offline()
                assert person.errors == []
                return person.route_id
            finally:
                person.leave()


def _start_group(owner):
    owner.import_route()
    owner.start_group(CODE)
    owner.page.get_by_role("button", name="Account").click()
    owner.answer("Your name and colour")
    owner.name_self("Olga")
