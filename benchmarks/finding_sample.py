"""Prints 100 findings on real tool lists, to be judged: python -m benchmarks.finding_sample

The sample takes from each rule in turn, so that the rare and doubtful rules are not drowned by
the thousands of missing examples.
"""

import random
from collections import defaultdict
from itertools import zip_longest

from manifest_server import check_manifest
from manifest_server.common.values import ABSENT, compact, value_at
from manifest_server.common.words import shortened
from tests.support.corpus import corpus_manifests

SIZE = 100


def main():
    by_rule = defaultdict(list)
    for manifest in corpus_manifests().values():
        for finding in check_manifest(manifest):
            by_rule[finding.rule].append((manifest, finding))
    for findings in by_rule.values():
        random.Random(2).shuffle(findings)
    in_turn = [pair for turn in zip_longest(*by_rule.values()) for pair in turn if pair]
    print(f"{len(in_turn)} findings of {len(by_rule)} rules")
    for manifest, finding in sorted(in_turn[:SIZE], key=lambda pair: pair[1].rule):
        subject = value_at(manifest, finding.place)
        text = "" if subject is ABSENT else shortened(compact(subject), 420)
        print(f"[{finding.rule}] {finding.tool}: {shortened(finding.detail, 90)} {text}")


if __name__ == "__main__":
    main()
