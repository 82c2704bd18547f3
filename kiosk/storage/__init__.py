"""The data folder: who may write to it, its backups, and what is done when its database is damaged."""
