"""An endpoint that speaks OpenAI's and Anthropic's API, and says what a test scripts."""

import json
from contextlib import contextmanager
from typing import NamedTuple

from tests.support.loopback import serving


class Says(NamedTuple):
    text: str = ""
    calls: tuple = ()
    """Each a name and its arguments. Text is sent as it is."""
    is_cut: bool = False


def calls(name, **arguments):
    return Says(calls=((name, arguments),))


def _openai(says):
    tool_calls = [
        {
            "id": f"c{index}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
            },
        }
        for index, (name, arguments) in enumerate(says.calls)
    ]
    message = {"role": "assistant", "content": says.text or None, "tool_calls": tool_calls or None}
    choice = {"index": 0, "message": message, "finish_reason": "length" if says.is_cut else "stop"}
    return {"id": "r", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}


def _anthropic(says):
    blocks = [{"type": "text", "text": says.text}] if says.text else []
    blocks += [
        {"type": "tool_use", "id": f"c{index}", "name": name, "input": arguments}
        for index, (name, arguments) in enumerate(says.calls)
    ]
    stop = "max_tokens" if says.is_cut else "end_turn"
    return {
        "id": "r",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": blocks,
        "stop_reason": stop,
    }


@contextmanager
def scripted(script):
    """`script` takes the question and the request's body, and gives a Says or a raw reply."""

    def answer(asked):
        body = json.loads(asked.body)
        question = next(
            message["content"] for message in body["messages"] if message["role"] == "user"
        )
        says = script(question, body)
        shapes = {"/v1/chat/completions": _openai, "/v1/messages": _anthropic}
        return shapes[asked.path](says) if isinstance(says, Says) else says

    with serving(answer) as service:
        service.url += "/v1"
        yield service
