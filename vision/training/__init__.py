"""The renderer and the training of the evidence network. The product never imports this."""
