"""Trains the selector and the comparer that Sediment's local engine runs."""
