"""The namespaces and types that a project gives to all of its files."""

from collections.abc import Iterable, Iterator

from sizecheck_core._internal.projects.dotnet.msbuild import ProjectFile, is_known

# What `ImplicitUsings` brings. These matter because a repository may put its own extension methods in them.
_OF_ANY_SDK = """System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading
    System.Threading.Tasks""".split()
_OF_HOSTS = [f"Microsoft.Extensions.{name}" for name in ("Configuration", "DependencyInjection", "Hosting", "Logging")]
_OF_THE_WEB = [f"Microsoft.AspNetCore.{name}" for name in ("Builder", "Hosting", "Http", "Routing")]
_BY_SDK = {
    "microsoft.net.sdk.web": [*_OF_HOSTS, *_OF_THE_WEB, "System.Net.Http.Json"],
    "microsoft.net.sdk.worker": _OF_HOSTS,
    "microsoft.net.sdk.blazorwebassembly": _OF_HOSTS,
}


def usings_in(projects: Iterable[ProjectFile]) -> list[str]:
    """Each as it would be written after `global using`."""
    usings: set[str] = set()
    for project in projects:
        usings.update(_declared(project), _implicit(project))
    return sorted(filter(is_known, usings))


def _declared(project: ProjectFile) -> Iterator[str]:
    for name, metadata in project.included("using"):
        if alias := metadata.get("alias"):
            yield f"{alias} = {name}"
        elif metadata.get("static", "").lower() == "true":
            yield f"static {name}"
        else:
            yield name


def _implicit(project: ProjectFile) -> Iterator[str]:
    if project.may_be("implicitusings", "enable") or project.may_be("implicitusings", "true"):
        yield from _OF_ANY_SDK
        for sdk in project.sdks:
            yield from _BY_SDK.get(sdk.lower(), ())
