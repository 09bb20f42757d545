"""The privacy notice and the imprint."""
