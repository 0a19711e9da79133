"""One public function a command: read, pair, tally, sum."""
