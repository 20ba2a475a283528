"""The model folder and its versions."""
