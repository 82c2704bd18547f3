"""The camera's table: hands-free play, the buttons and lamps, and keeping the rig in order."""
