"""The compiled loop, and the resumable run that every interface drives."""
