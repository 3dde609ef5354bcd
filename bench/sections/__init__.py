"""Each module times one kind of work, and gives a `Report`."""
