"""Compiles pagepith's Cython modules: for pip, for make, for the Lambda layer and in a training job.

It runs before pagepith can be imported, so it imports nothing from it.
"""
