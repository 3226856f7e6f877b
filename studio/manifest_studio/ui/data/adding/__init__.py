"""The parts of the Add figures tab. `pending` and `proposal` hold its state, and the rest draw."""
