"""The round: `play.decide` turns an action into events, `replay.apply` turns events into state."""
