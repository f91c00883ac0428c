"""Reports as text, Markdown and JSON. These modules hold no rules."""
