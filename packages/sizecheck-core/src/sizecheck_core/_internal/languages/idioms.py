"""How code in any language is written that runs for many tests, or where a recording of it cannot look."""

import re

# The fixtures of plug-ins that ask for one of the project's own, by the name of that one.
FIXTURES_BUILT_ON = {"app": ("client", "client_class", "live_server", "test_client")}

WORKERS = frozenset(["multiprocessing", "ProcessPoolExecutor", "Pool", "Process", "fork", "Parallel"])

PYTHONS_SHARED_SET_UP = """setUpClass setUpModule setUpTestData tearDownClass tearDownModule setup_class setup_module
    teardown_class teardown_module""".split()
_OTHERS_SET_UP = """before after beforeAll afterAll BeforeAll AfterAll BeforeClass AfterClass beforeSpec afterSpec
    setUpBeforeClass tearDownAfterClass before_all startup OneTimeSetUp OneTimeTearDown ClassInitialize ClassCleanup"""
SHARED_SET_UP = frozenset([*PYTHONS_SHARED_SET_UP, *_OTHERS_SET_UP.split()])
WIDE_FIXTURE = re.compile(r"""fixture\([^)]*\bscope\s*=(?!\s*["']function)""")

DECORATOR = re.compile(r"(?:@|#\[)([\w.:]+)")
CACHE = re.compile(r"cache|memoi[sz]e|^(?:memo|once|lazy)", re.IGNORECASE)
# What follows a name as a value is stored in it: `name = 1`, and `name[key] = 1`.
ASSIGNED = r"(?:\.\w+)? +(?:\?\?|\|\|)?= "
FILLED = r"(?:\[.*\] *=(?!=)|\.(?:setdefault|set|put|computeIfAbsent|Store|Do|get_or_init)\()"
FILLS_AND_GIVES = rf"\b(\w+){FILLED}[\s\S]*\breturn \1\[|\breturn (\w+)\[[\s\S]*\b\2{FILLED}"
WAYS_TO_KEEP = (
    r"(?m)^\s*(?:global|nonlocal) \w+(?:, \w+)*\s*(?:#|$)",
    r"(?m)^\s*(?:cls|type\(self\)|[A-Z]\w*)\.\w+ = ",  # in a class
    rf"(?:cache|memo)\w*{FILLED}",
    # An object may outlive a test too: a field is looked at, set, and then returned.
    rf"\b(?:if|return) .*\b(?:self|this)\W+(\w+)[\s\S]*\.\1(?:{ASSIGNED}|{FILLED})[\s\S]*\breturn \w+\.\1\b(?!\.)",
    r"\bthis\.#?\w+ (?:\?\?|\|\|)= ",
    r"(?:[@$]\w+|\]) (?:\?\?|\|\|)= ",  # in Ruby and PHP
    r"\bstatic \$\w+ *[=;]|\b(?:self|static)::\$\w+\S* = ",
)

# A test may have skipped itself on the recording's machine, or for some of its parameters.
SKIPPING = """skip skipif skipIf skipUnless skipTest SkipTest importorskip xfail no_cover runIf Skip Skipf SkipNow
    assumeTrue assumeFalse assumeThat assumingThat EnabledOnOs DisabledOnOs Disabled Ignore Inconclusive omit pending
    markTestSkipped markTestIncomplete XCTSkip XCTSkipIf XCTSkipUnless"""
STARTING_A_PROCESS = """subprocess multiprocessing ProcessPoolExecutor create_subprocess_exec create_subprocess_shell
    popen system pexpect pytester testdir execSync execFile execFileSync spawn spawnSync fork execa ProcessBuilder
    CombinedOutput cargo_bin Open3 proc_open shell_exec passthru runInSeparateProcess RunInSeparateProcess
    ProcessStartInfo executableURL"""
