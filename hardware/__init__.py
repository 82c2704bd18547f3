"""The devices of a rig. Nothing here knows of koans."""
