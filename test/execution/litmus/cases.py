"""Message passing and store buffering, under each ordering that forbids the weak result.

`./x bench litmus` also runs the twins that allow it, to show where it can be seen at all.
"""

from collections.abc import Callable

from casebook import Launch, Outputs, Rng, case, require, zeros

FORBIDDEN = {
    "pass": ["fenced", "release_acquire", "sequential"],
    "buffer": ["fenced", "sequential"],
}
SKIPPED = -1
ROUNDS = 2_000_000  # enough to outlast the waking of a second core
ALLOWED = {"pass": ["relaxed"], "buffer": ["relaxed", "release_acquire"]}


def count_weak(test: str, outputs: Outputs) -> int:
    first, second = outputs("first"), outputs("second")
    require(((first != SKIPPED) & (second != SKIPPED)).any(), "no round has a result")
    return int(((first == (test == "pass")) & (second == 0)).sum())


def make_launch(test: str, ordering: str, rounds: int, verify: Callable[[Outputs], None]) -> Launch:
    args = dict(x=zeros(rounds), y=zeros(rounds), places=zeros(64))
    args |= {name: zeros(rounds) + SKIPPED for name in ("first", "second")}
    return Launch(args, {}, 2048, 1024, verify=verify, kernel=f"{test}_{ordering}")


def forbid(test: str, ordering: str, rounds: int) -> Launch:
    def verify(outputs: Outputs) -> None:
        weak = count_weak(test, outputs)
        require(weak == 0, f"{weak} of {rounds} results are weak")

    return make_launch(test, ordering, rounds, verify)


@case("litmus", ordering=FORBIDDEN["pass"])
def message_passing(rng: Rng, ordering: str, rounds: int = ROUNDS) -> Launch:
    return forbid("pass", ordering, rounds)


@case("litmus", ordering=FORBIDDEN["buffer"])
def store_buffering(rng: Rng, ordering: str, rounds: int = ROUNDS) -> Launch:
    return forbid("buffer", ordering, rounds)
