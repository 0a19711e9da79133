"""One module a file format: file to model. No arithmetic."""
