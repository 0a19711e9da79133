"""Arguments to tasks."""
