"""A policy in Python: peglab run --policy 'external("python3 examples/my_policy.py")'."""

import json
import sys


def weigh(pegs: set[int], move: list[int], neighbours: dict[int, set[int]]) -> float:
    """Each peg next to the landing hole triples a move's weight."""
    source, over, target = move
    return 3.0 ** len(neighbours[target] & (pegs - {source, over}))


def main() -> None:
    board = json.loads(sys.stdin.readline())
    if board["protocol"] != 1:
        sys.exit("this script speaks protocol 1")
    neighbours = {hole["hole"]: set(hole["neighbours"]) for hole in board["holes"]}
    for line in sys.stdin:
        for position in json.loads(line)["positions"]:
            pegs = set(position["pegs"])
            print(json.dumps([weigh(pegs, m, neighbours) for m in position["moves"]]))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
