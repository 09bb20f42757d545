"""Teams, and the people whom one can find."""
