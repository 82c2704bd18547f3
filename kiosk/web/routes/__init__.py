"""The HTTP API. A route checks who is asking and passes the request on; the rules of play are in `referee.game`."""
