"""A script for an assistant that is asked to be the second reader."""

import json

from tests.support.scripted_assistant import Says


def remarking(*remarks):
    """Each remark names its fields by how their texts start, under "in" and "other_in"."""

    def script(question, _):
        def field(start):
            fields = json.loads(question)["fields"]
            return next(field["id"] for field in fields if field["text"].startswith(start))

        written = [
            {"field": field(remark["in"])}
            | ({"other_field": field(remark["other_in"])} if "other_in" in remark else {})
            | remark
            for remark in remarks
        ]
        return Says(json.dumps({"remarks": written}))

    return script
