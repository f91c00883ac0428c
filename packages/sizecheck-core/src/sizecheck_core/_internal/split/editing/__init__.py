"""Plans that come from outside: as they were reported, or as someone has edited them."""
