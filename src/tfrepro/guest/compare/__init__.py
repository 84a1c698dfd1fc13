"""Records the first steps of a script's training, or replays them on another stack.

In a replay each value is written down as this stack computed it, and is then replaced by the
recorded one. So a value that differs was computed from equal inputs, and marks a cause.
`recording.py` describes the files, which only the host compares. This needs Python 3.5.
"""
