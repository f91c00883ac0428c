"""The lines to read, in a terminal, in Markdown and as a web page. Each form loads only what it needs."""
