"""A package, so that its one browser is closed before other tests need the event loop."""
