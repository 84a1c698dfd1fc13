"""Where code meets an issue, and the one judge of what a move between two stacks does to it."""
