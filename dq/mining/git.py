"""A repository, read so that it can make git run no program and fetch nothing.

Only names are looked up in the repository itself. Its objects are read through an empty repository
of dq's own, so no configuration, attribute, hook or remote applies, not even the user's.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from dq.errors import DqError
from dq.phrases import did_you_mean

NOT_METRICS = "Metrics that you have already are ingested, or ranked one file at a time."

_ADDRESS = re.compile(r"@(?<=[\w+-]@)[\w.-]+")
_MAILBOX = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)+")
_LONGEST_MESSAGE = 2000
_DEEPEN = "git fetch --unshallow"
_USERS_OWN = ("GIT_CONFIG_", "GIT_CEILING_DIRECTORIES", "GIT_EXEC_PATH")


class Commit(NamedTuple):
    hash: str
    tree: str
    parents: list[str]
    time: int
    author: str
    message: str


@dataclass(frozen=True)
class Repository:
    path: Path
    name: str
    folder: str
    """Where `path` is in the work tree, such as `src/`. Empty at its top."""
    objects: dict[str, str]
    """The environment in which git sees the objects and nothing else."""

    def commit(self, revision: str) -> str:
        """As `resolve`, for a revision that must be there."""
        if found := self.resolve(revision):
            return found
        if revision == "HEAD":
            raise DqError(
                f"{self.path} has no commit on its current branch. Commit something, check out "
                "another branch, or name one."
            )
        guess = did_you_mean(revision, self.tags())
        raise DqError(f"{self.path} has no tag, branch or commit {revision!r}.{guess}")

    def resolve(self, revision: str) -> str | None:
        """The commit that a tag, branch or other revision names."""
        verify = ("rev-parse", "--quiet", "--verify", "--end-of-options")
        found = _ask(self.path, *verify, revision, may_fail=True)
        return self.commits_of(found)[0] if found else None

    def tags(self) -> dict[str, str]:
        """The commit of each tag that leads to one."""
        lines = _ask(self.path, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
        tagged = [line.split(" refs/tags/", 1) for line in lines]
        commits = self.commits_of(target for target, _ in tagged)
        return {text(os.fsencode(t)): c for (_, t), c in zip(tagged, commits, strict=True) if c}

    def commits_of(self, hashes: Iterable[str]) -> list[str | None]:
        """The commit that each object is or tags, if the repository has it."""
        asked = (f"{each}^{{commit}}" for each in hashes)
        lines = self.output("cat-file", "--batch-check=%(objectname)", given=asked).splitlines()
        return [None if b" " in line else line.decode() for line in lines]

    def log(self, tips: Iterable[str]) -> list[Commit]:
        """The tips and their ancestors, parents first. No e-mail address is kept."""
        fields = "--format=%H%n%T%n%P%n%ct%n%an%n%B"
        log = self.output("log", "--reverse", "--topo-order", "-z", fields, "--stdin", given=tips)
        commits = []
        for record in log.split(b"\0")[:-1]:
            name, tree, parents, time, author, message = text(record).split("\n", 5)
            message = _MAILBOX.sub("…", message) if "@" in message else message
            seconds = int(time) if time.isdigit() and len(time) <= 10 else 0
            author, message = _ADDRESS.sub("", author), message[:_LONGEST_MESSAGE].strip()
            commits.append(Commit(name, tree, parents.split(), seconds, author, message))
        return commits

    def blobs(self, hashes: list[str], most_bytes: int) -> Iterator[bytes | None]:
        """The content of each blob, or None if it is larger than `most_bytes`."""
        sizes = self.output("cat-file", "--batch-check=%(objectsize)", given=hashes).splitlines()
        if missing := [size for size in sizes if not size.isdigit()]:
            raise _failed(self.path, missing[0])
        small = (name for name, size in zip(hashes, sizes, strict=True) if int(size) <= most_bytes)
        with self.stream("cat-file", "--batch", given=small) as output:
            for size in map(int, sizes):
                if size <= most_bytes:
                    output.readline()
                yield output.read(size + 1)[:-1] if size <= most_bytes else None

    def output(self, *arguments: str, given: Iterable[str] = ()) -> bytes:
        with self.stream(*arguments, given=given) as output:
            return output.read()

    @contextmanager
    def stream(self, *arguments: str, given: Iterable[str] = ()) -> Iterator[IO[bytes]]:
        """What git writes, as it reads the lines `given`. The block must read all of it."""
        with tempfile.TemporaryFile() as lines, tempfile.TemporaryFile() as errors:
            lines.writelines(f"{line}\n".encode() for line in given)
            lines.seek(0)
            with subprocess.Popen(
                [_program(), *arguments],
                stdin=lines,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=self.objects,
                cwd=self.objects["GIT_DIR"],
            ) as process:
                assert process.stdout
                yield process.stdout
            if process.returncode:
                errors.seek(0)
                raise _failed(self.path, errors.read())


@contextmanager
def opened(given: str | os.PathLike[str]) -> Iterator[Repository]:
    """The repository at a path: a work tree, a folder in one, or a bare repository."""
    path = Path(given).expanduser().resolve()
    if not path.is_dir():
        raise DqError(f"{given} is not a folder. Give the folder of a git repository, or clone it.")
    facts = ("--git-common-dir", "--show-object-format", "--is-shallow-repository", "--show-prefix")
    common, hashing, is_shallow, *folder = _ask(path, "rev-parse", *facts)
    if is_shallow == "true":
        raise DqError(f"{path} is a shallow clone, and dq needs all its history. Run `{_DEEPEN}`.")
    promisors = r"^(extensions\.partialclone|remote\..*\.promisor)$"
    if _ask(path, "config", "--get-regexp", promisors, "!^false$", may_fail=True):
        raise DqError(
            f"{path} is a partial clone, which lacks the old versions of its files, and dq fetches "
            "nothing. Clone it again with no filter."
        )
    home = (path / common).resolve()
    name = (home.parent if home.name.startswith(".") else home).name.removesuffix(".git")
    with tempfile.TemporaryDirectory(prefix="dq-git-") as empty:
        alone = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1", "GIT_FLUSH": "0"}
        alone |= dict.fromkeys(("GIT_DIR", "HOME", "XDG_CONFIG_HOME"), empty)
        alone |= _environment(keep=())
        Repository(path, name, "", alone).output(
            "init", "--bare", "--template=", f"--object-format={hashing}"
        )
        alone["GIT_OBJECT_DIRECTORY"] = str(home / "objects")
        yield Repository(path, text(os.fsencode(name)), text(os.fsencode("".join(folder))), alone)


def text(name: bytes) -> str:
    r"""A path or other name. Bytes that are not UTF-8 are spelt out, so no two names become one.

    >>> print(text(b"caf\xc3\xa9 caf\xe9"))
    café caf\xe9
    """
    return name.decode(errors="backslashreplace")


def _ask(path: Path, *arguments: str, may_fail: bool = False) -> list[str]:
    """The lines that git answers in the repository itself. Only for commands that look up names."""
    # A revision such as `:file` reads the index, for which git would start the monitor.
    command = [_program(), "-c", "core.fsmonitor=", "-C", str(path), *arguments]
    offline = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
    homes = {name: os.environ[name] for name in ("HOME", "XDG_CONFIG_HOME") if name in os.environ}
    environment = _environment(keep=_USERS_OWN) | homes | offline
    done = subprocess.run(command, capture_output=True, env=environment, check=False)
    if done.returncode and b"not a git repository" in done.stderr:
        raise DqError(f"{path} is not a git repository. Give the folder of one. {NOT_METRICS}")
    if done.returncode and not may_fail:
        raise _failed(path, done.stderr)
    return [] if done.returncode else [*map(os.fsdecode, done.stdout.splitlines())]


def _environment(keep: tuple[str, ...]) -> dict[str, str]:
    """Without what points git elsewhere, as the variables of a running hook do."""
    return {
        name: value
        for name, value in os.environ.items()
        if name.startswith(keep) or not re.match("GIT_|HOME$|XDG_CONFIG_HOME$", name)
    }


def _program() -> str:
    if program := shutil.which("git"):
        return str(Path(program).absolute())
    raise DqError("dq needs git to read a repository. Install git, and put it on the PATH.")


def _failed(path: Path, said: bytes) -> DqError:
    return DqError(
        f"git could not read {path}. If objects are missing, clone it again. git says: "
        f"{text(said).strip()[-600:]}"
    )
