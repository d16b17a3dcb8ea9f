"""Support vector machines with a penalty for each class."""
