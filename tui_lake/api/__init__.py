"""What `import tui_lake` offers. The command line and the app call the same."""
