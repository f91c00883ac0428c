"""What every layer needs: errors, text, paths, globs and the one graph walk."""
