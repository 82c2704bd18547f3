"""The game's server: tables, their API, and the pages for the kiosk, the phones and the owner."""
