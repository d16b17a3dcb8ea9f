"""Finding, downloading, describing, splitting and encoding a data set."""
