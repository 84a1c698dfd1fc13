"""The one comparison of arrays, for `model`, `compare` and the sweep."""
