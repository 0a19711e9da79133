"""Inter-annotator agreement on structured linguistic annotation."""
