"""Build systems: manifests, the projects that they declare, and the commands that run their tests."""
