"""Speed, as ratios to a peer or a stated baseline measured in the same run."""
