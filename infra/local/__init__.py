"""The stack on loopback: moto for AWS, and the real handlers in worker processes."""
