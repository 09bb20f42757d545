"""Who may do what, as plainly as it can be said. It shares no code with the server."""

from collections import Counter

ROLES = [None, "viewer", "editor", "owner"]


class Model:
    def __init__(self):
        self.mode, self.reach_outside = "organizations", True
        self.organisation = {}  # By account. Guests are not in it.
        self.owner = {}  # By route.
        self.direct = {}  # (route, person): role
        self.admitted = {}  # (route, person, how): role
        self.links = set()  # (route, role)
        self.codes = set()
        self.team_organisation = {}
        self.members = set()  # (team, person)
        self.team_shares = {}  # (route, team): role
        self.left = set()  # (route, person)

    def role(self, route, person):
        if self.owner[route] == person:
            return "owner"
        given = [self.direct.get((route, person))]
        given += [role for (r, p, _), role in self.admitted.items() if (r, p) == (route, person)]
        if (route, person) not in self.left:
            given += [
                role
                for (r, t), role in self.team_shares.items()
                if r == route and (t, person) in self.members
            ]
        return max(given, key=ROLES.index)

    def colleagues(self, one, other):
        return self.organisation.get(one) is not None and self.organisation[one] == self.organisation.get(
            other
        )

    def finds(self, one, other):
        if self.mode == "private" or one == other or not {one, other} <= self.organisation.keys():
            return False
        return self.mode == "open" or self.colleagues(one, other)

    def reaches(self, route, person):
        owner = self.owner[route]
        unconfined = self.reach_outside or self.organisation.get(owner) is None
        return self.mode != "private" and (unconfined or self.colleagues(owner, person))

    def fits(self, team, person):
        home = self.team_organisation[team]
        if home is None:
            return self.mode == "open"
        return self.mode != "private" and home == self.organisation.get(person)

    def drop_access(self, route, person):
        self.direct.pop((route, person), None)
        self.admitted = {key: role for key, role in self.admitted.items() if key[:2] != (route, person)}

    def end_source(self, route, how):
        self.admitted = {
            (r, p, h): role for (r, p, h), role in self.admitted.items() if (r, h) != (route, how)
        }

    def sizes(self):
        return Counter(
            memberships=len(self.members),
            teams=len(self.team_organisation),
            direct_shares=len(self.direct),
            team_shares=len(self.team_shares),
            admissions=len(self.admitted),
            links=len(self.links),
            codes=len(self.codes),
        )

    def tidy(self):
        """Gives how many of each kind went."""
        before = self.sizes()
        self.members = {(team, person) for team, person in self.members if self.fits(team, person)}
        self.team_shares = {
            (route, team): role
            for (route, team), role in self.team_shares.items()
            if (team, self.owner[route]) in self.members
        }
        self.direct = {(r, p): role for (r, p), role in self.direct.items() if self.finds(self.owner[r], p)}
        self.admitted = {
            (r, p, how): role
            for (r, p, how), role in self.admitted.items()
            if self.reaches(r, p) and p != self.owner[r]
        }
        alive = {team for team, _ in self.members}
        self.team_organisation = {
            team: home for team, home in self.team_organisation.items() if team in alive
        }
        if self.mode == "private":
            self.links, self.codes = set(), set()
        return before - self.sizes()
