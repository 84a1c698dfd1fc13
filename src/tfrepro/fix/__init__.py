"""`gate --diff` and `gate --fix`: the edits of a move's findings, as a patch or in place."""
