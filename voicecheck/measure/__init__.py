"""From one clip to its raw scores."""
