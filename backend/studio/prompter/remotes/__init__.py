"""What the buttons of a remote do, whether it is paired to a display or to the computer."""
