"""What exists on each stack, what it accepts, and its defaults. It knows nothing of users' code."""
