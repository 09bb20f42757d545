"""What visitors see of walks: pages, print sheets and the static site."""
