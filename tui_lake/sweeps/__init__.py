"""Many runs over varied settings and shared seeds, on this machine's cores or on a cluster."""
