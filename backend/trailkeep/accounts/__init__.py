"""Signing in and out, and an account from its making to its deletion."""
