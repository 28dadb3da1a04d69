"""Scheduled retraining, played from start to finish on the local stack."""
