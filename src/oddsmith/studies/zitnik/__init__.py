"""Zitnik (2012): Boot-Binning and Boot-Isotonic against their plain forms."""
