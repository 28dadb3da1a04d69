"""The AWS service: its stores, queues and steps. The only package that uses boto3."""
