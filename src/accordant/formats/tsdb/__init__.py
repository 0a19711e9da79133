"""[incr tsdb()] profiles, as the LKB and FFTB write them."""
