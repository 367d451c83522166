"""The teaching prose: an update worked through, the reason for an arrow, and the glossary."""
