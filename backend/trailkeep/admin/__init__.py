"""What admins do on their pages, and operators on the command line."""
