"""Whom the app serves: this computer, or a class, within tighter limits."""

import secrets

TEACHER_KEY = secrets.token_urlsafe(16)  # Only a link that carries it can lead the class.
ADDRESSES: list[str] = []  # Where the class finds the app, the likeliest first. Empty outside classroom mode.
MAX_IMAGES = 5000  # In a classroom.
PATIENCE = 30 * 60  # Seconds for which a tab's work waits for the tab to come back.


def upload_limit() -> int:
    """In bytes, for the files that one tab is sending."""
    return (64 if ADDRESSES else 512) * 2**20
