"""One file a world: a module that lists its `KINDS`, or a grid file. They are found by looking."""
