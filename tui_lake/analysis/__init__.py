"""What can be calculated from a world's arrays: exact scores, optimal policies, diagnoses."""
