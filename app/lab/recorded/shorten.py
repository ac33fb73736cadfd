"""Shortens the output of `lucida bench --json` to the lab's rows that ran on the GPU, one a line."""

import json
import sys

DROPPED = ("device", "status", "value")


def rounded(number: str) -> float:
    return float(f"{float(number):.4g}")


def main() -> None:
    report = json.load(sys.stdin, parse_float=rounded)
    rows = [
        json.dumps({key: value for key, value in row.items() if value is not None and key not in DROPPED})
        for row in report["results"]
        if row["demo"] in report["settings"] and row["device"] != "cpu" and row["status"] == "ok"
    ]
    if not rows:
        sys.exit("no variant ran on a GPU")
    print(f'{{"device_name": {json.dumps(report["device_name"])},')
    print(f'"settings": {json.dumps(report["settings"], indent=0)},')
    print('"results": [', ",\n".join(rows), "]}", sep="\n")


if __name__ == "__main__":
    main()
