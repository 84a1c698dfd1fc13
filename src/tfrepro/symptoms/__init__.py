"""Finding symptoms in pasted text, for `explain` and the site. `Symptom.fit` is the test."""
