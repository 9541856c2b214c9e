"""Who can sign in, and how they get their first password and their API token."""
