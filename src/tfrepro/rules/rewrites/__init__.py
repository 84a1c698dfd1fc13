"""From a use that meets a rule to an edit of the user's own text."""
