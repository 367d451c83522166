"""An environment's own pictures of an episode, in a window or as a GIF."""
