"""The Textual app. Its thread only draws: runs live on the workbench, in a thread of their own."""
