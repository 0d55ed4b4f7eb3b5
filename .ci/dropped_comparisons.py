"""Finds a fault of rustc before 1.98 in the MIR files that are named as arguments.

When the result of a comparison with a constant is both branched on and used as a value, an
optimised build can drop the comparison (rust-lang/rust#158206). No test sees that, since tests
are built with less inlining. What is left is a Boolean that is read and never written.
"""

import re
import sys
from pathlib import Path


def unwritten(function: str) -> set[str]:
    booleans = set(re.findall(r"let (?:mut )?(_\d+): bool;", function))
    read = set(re.findall(r"(?:copy|move) (_\d+)\b", function))
    written = set(re.findall(r"(_\d+) = ", function))
    borrowed = set(re.findall(r"&(?:raw )?(?:mut |const )?(_\d+)\b", function))
    return (booleans & read) - written - borrowed


def main(paths: list[str]) -> None:
    functions = (one for path in paths for one in Path(path).read_text().split("\nfn "))
    faulty = [function.partition("\n")[0] for function in functions if unwritten(function)]
    if faulty:
        sys.exit("Write the comparison another way in:\n" + "\n".join(faulty))


if __name__ == "__main__":
    main(sys.argv[1:])
