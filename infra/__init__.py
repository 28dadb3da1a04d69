"""Running and checking the stack without an AWS account."""
