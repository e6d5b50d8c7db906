"""What the window can ask of the worker: one immutable request for each job."""
