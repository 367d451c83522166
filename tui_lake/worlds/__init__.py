"""Gymnasium's environments as arrays, with what is needed to draw them."""
