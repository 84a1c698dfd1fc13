"""Whether a script trains alike on two stacks. `guest/compare/` records it, and this judges."""
