"""Files: runs, settings, and tables in other programs' formats. Opening one never runs code."""
