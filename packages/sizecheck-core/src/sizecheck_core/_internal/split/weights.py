"""What makes one plan better than another. A plan's cost is the sum of these, and the least wins."""

PART = 1.0
CUT_INSIDE_A_THEME = 0.8
MIXED_THEMES = 18.0  # if every line of the change were in a part about something else
MIXED_WITH_WIRING = 1.5  # on its own, it leaves the parts that it joins independent of each other
UNEVEN = 1.5  # times the sum of the parts' squared shares
MISFIT = 10.0  # a part that does not fit, if it held the whole change

# By the order that the plan's files were lined up in.
BY_DOMAIN = 0.0
BY_PHASE = 0.1
BY_LAYER = 0.2
BY_FILE_TYPE = 0.3
TESTS_APART = 5.0  # they still pass, but leave their code untested for a while
OWN_COMMITS = -0.5
HALF_DONE_FILES = 6.0  # commits, where a later part edits a file again
