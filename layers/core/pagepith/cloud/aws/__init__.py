"""AWS's services, wrapped: clients, buckets, queues and the stack that names them."""
