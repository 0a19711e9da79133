"""Castro's (2011) Y-option kappa. How marks become options and get their answers is this project's convention."""
