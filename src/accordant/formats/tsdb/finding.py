"""The profiles in a coder's folder."""

import os
from pathlib import Path

from accordant.formats.files import MB, lines_of, read_text
from accordant.problems import refusal


def is_profile(folder: Path) -> bool:
    return (folder / "relations").is_file() or (folder / "virtual").is_file()


def members_of(profile: Path, encoding: str) -> list[Path]:
    """The profile itself, or the siblings that a virtual one lists."""
    listing = profile / "virtual"
    if not listing.is_file():
        return [profile]
    members = []
    for number, line in enumerate(lines_of(read_text(listing, encoding, MB)), 1):
        if name := line.strip().strip('"'):
            members.append(profile.parent / name)
            if "\0" in name or not os.path.isfile(members[-1] / "relations"):
                raise refusal(
                    f"there is no profile {name} beside this one",
                    "Restore it, or remove the line",
                    listing,
                    f"line {number}",
                )
    if not members:
        raise refusal("the virtual profile lists no profiles", "Put a sibling's name on each line", listing)
    return list(dict.fromkeys(members))


def profiles_in(folder: Path, encoding: str) -> dict[str, list[Path]]:
    """By name, each profile's folders. A virtual profile is passed over if its members are found by themselves."""
    folder = Path(os.path.abspath(folder))
    if is_profile(folder):
        return {folder.name: members_of(folder, encoding)}
    found, visited = {}, set()
    for directory, folders, files in os.walk(folder, followlinks=True):
        is_new = os.path.realpath(directory) not in visited
        visited.add(os.path.realpath(directory))
        folders[:] = sorted(name for name in folders if is_new and not name.startswith((".", "__MACOSX")))
        if is_new and "relations" in files and "virtual" not in files:
            found[Path(directory).relative_to(folder).as_posix()] = [Path(directory)]
    if not found:
        remedy = "Give an [incr tsdb()] profile's folder, or a folder of profiles"
        raise refusal("this is no profile: there is no file called relations in or below it", remedy, folder)
    return found
