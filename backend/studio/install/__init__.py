"""What `studio install` puts on the system, and takes away again."""
