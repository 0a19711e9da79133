"""Agreement on labels, for any number of coders and with gaps (Artstein and Poesio 2008; Gwet 2008)."""
