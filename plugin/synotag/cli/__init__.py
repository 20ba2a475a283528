"""The command line. Commands import their workflow when called, so that each starts quickly."""
