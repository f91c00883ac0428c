"""The one family of exceptions that core raises."""


class SizecheckError(Exception):
    """Something that the user can put right: `problem` says what is wrong, and `hint` what to do next."""

    def __init__(self, problem: str, hint: str) -> None:
        super().__init__(problem, hint)
        self.problem = problem
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.problem}. {self.hint}"


class InputError(SizecheckError):
    """An argument, a pasted change or a settings file cannot be used."""


class GitError(SizecheckError):
    """Git is missing, failed, or lacks what the question needs."""


class GitHubError(SizecheckError):
    """gh is missing, or GitHub gave no complete answer."""
