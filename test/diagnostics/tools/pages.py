"""Each rule's page has a kernel that raises the rule, and then one that does not."""

# RUN: %python %s %root/docs/rules %t

import re
import subprocess
import sys
from pathlib import Path

pages = sorted(Path(sys.argv[1]).glob("DC*.md"))
assert len(pages) == 16
for page in pages:
    examples = re.findall(r"```(cpp|csharp)\n(.*?)```", page.read_text(), re.DOTALL)
    for (language, example), raises in zip(examples, [True, False], strict=True):
        scratch = Path(sys.argv[2] + (".cs" if language == "csharp" else ".cpp"))
        scratch.write_text(example)
        done = subprocess.run(
            ["dcc", "check", scratch], capture_output=True, text=True, check=False
        )
        assert (f"[{page.stem}]" in done.stderr) == raises, (page, done.stderr)
        assert raises or done.returncode == 0, (page, done.stderr)
