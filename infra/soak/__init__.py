"""Many uploads through the local stack while things go wrong, and an audit of what is left."""
