"""Bots that play through the API, and a server for them that can be killed and starved."""
