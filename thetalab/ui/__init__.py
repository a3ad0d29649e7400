"""The app: shell, state and links, and the live component."""
