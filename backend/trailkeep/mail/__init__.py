"""Mail to people, sent by a job."""
