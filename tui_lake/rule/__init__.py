"""What a learner is made from."""
