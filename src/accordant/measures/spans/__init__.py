"""Agreement on labelled spans: F1, Krippendorff's (2004) unitizing alpha, and Mathet and others' (2015) gamma."""
