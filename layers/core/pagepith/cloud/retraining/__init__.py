"""The scheduled training job, and the gate that its model must pass."""
