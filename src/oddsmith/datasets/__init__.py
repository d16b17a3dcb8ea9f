"""Finding, downloading, verifying and reading the files of a campaign."""
