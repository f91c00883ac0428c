"""Text, git or GitHub in; a `Change` out."""
