"""Classic experiments by name. Each is a data file in `built_in/`, on the ordinary features."""
