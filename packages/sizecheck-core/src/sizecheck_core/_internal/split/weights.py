"""The numbers that steer a plan. `benchmarks/untangle.py` measures what a change to one does."""

# How much each sign of what a piece is about counts, before rarer signs are made to count more.
WORD = 1.0  # on its changed lines
WORD_PART = 0.5  # `price` in `unitPrice`
OWN_NAME = 2.0  # of a definition that it changes
FILE_TOPIC = 1.0

# How close two pieces are, beside the likeness of their signs, which is at most 1.
ONE_NEEDS_THE_OTHER = 0.5  # shared among all that it needs
SAME_COMMIT = 0.5
NEIGHBOURS = 0.15  # next to each other in a file, and both new or both gone
SAME_FILE = 0.05
SAME_FOLDER = 0.01
SAME_KIND = 0.002  # both are pages, or both configuration

ALOOF = 0.05  # the closeness that a piece keeps to itself, so that a faint likeness pulls it only faintly
SAME_CONCERN = 0.15  # the least share of a group's company that makes it one concern with another

# A plan's cost is the sum of these, and the least wins.
TORN = 1.0  # if every line were parted from all of its company
PART = 0.03
UNEVEN = 0.05  # times the sum of the parts' squared shares
CUT_FILE = 0.004  # each time that a file is in one more part
TESTS_APART = 0.6  # a part of only tests, which leaves their code untested for a while
MISFIT = 2.0  # a part that does not fit
EXCESS = 10.0  # if every line of the change were over the limit
OWN_COMMITS = -0.05
HALF_DONE_PIECES = 0.3  # commits, where a later part edits a piece again

# Files are cut although whole ones fit only if that leaves at most this share of the tearing.
WORTH_CUTTING = 0.6
