"""Prints the tally of a `bazel test` run, from the file of its --build_event_json_file.

A test that reports its cases in JUnit XML counts once for each. Bazel's own summary cannot show
that a case was skipped, so the reasons are listed here. Any further argument is the exit status
of a test that ran outside Bazel: 77 if it was skipped.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

Event = dict[str, Any]


def cases_of(result: Event) -> Iterator[ElementTree.Element]:
    for output in result.get("testActionOutput", []):
        if output["name"] == "test.xml":
            yield from ElementTree.parse(unquote(urlparse(output["uri"]).path)).iter("testcase")


def main() -> None:
    events: list[Event] = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    # A test that could not be built has no result, and counts as failed.
    without_result = {
        event["id"]["targetConfigured"]["label"]
        for event in events
        if "testSize" in event.get("configured", {})
    }
    passed = failed = 0
    skipped = Counter[str]()
    for event in events:
        if not (result := event.get("testResult")):
            continue
        without_result.discard(event["id"]["testResult"]["label"])
        failures = 0
        for case in cases_of(result):
            if (skip := case.find("skipped")) is not None:
                skipped[skip.get("message", "")] += 1
            elif case.find("failure") is not None or case.find("error") is not None:
                failures += 1
            else:
                passed += 1
        failed += max(failures, result["status"] != "PASSED")
    for status in sys.argv[2:]:
        passed += status == "0"
        failed += status not in ("0", "77")
        skipped.update(["a test outside Bazel, which has said why"] if status == "77" else [])
    for reason, count in skipped.items():
        print(f"skipped {count}: {reason}")
    print(f"{passed} passed, {failed + len(without_result)} failed, {skipped.total()} skipped")


if __name__ == "__main__":
    main()
