"""Find coders' files, pair documents, align texts, and run the map over them."""
