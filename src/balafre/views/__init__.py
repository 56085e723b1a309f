"""What each audience may see. A view is built from what is allowed, never by deleting what is not."""
