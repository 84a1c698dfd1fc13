"""Finding silent changes: the same small calls on neighbouring stacks, compared."""
