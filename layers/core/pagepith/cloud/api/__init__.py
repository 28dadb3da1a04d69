"""The HTTP API, apart from the Lambda event that carries it."""
