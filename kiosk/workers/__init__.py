"""The reader and the solver, each in processes of their own so that the web server never waits for them."""
