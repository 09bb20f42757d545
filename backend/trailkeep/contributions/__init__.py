"""Points, lines and areas from the public, with votes, moderation and news."""
