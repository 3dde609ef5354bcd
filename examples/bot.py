"""The core of a chat bot. It keeps one `rollbook batch` open, and answers messages such as these:

    !roll 2d6+3
    !check earthdawn/fishing rank=4 attribute=6 difficulty=6
    !odds 4d6kh3

To try it, run `python3 bot.py [PATH_TO_ROLLBOOK]` and type. A real bot passes each message to `Bot.reply`.
"""

import json
import subprocess
import sys
import threading
from typing import Any


class Bot:
    def __init__(self, program: str = "rollbook") -> None:
        self._batch = subprocess.Popen(
            [program, "batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self._turn = threading.Lock()

    def close(self) -> None:
        self._batch.communicate()

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """Answers come in the order asked, so only one thread may ask at a time."""
        assert self._batch.stdin and self._batch.stdout
        with self._turn:
            print(json.dumps(request), file=self._batch.stdin, flush=True)
            line = self._batch.stdout.readline()
        if not line:
            raise RuntimeError("rollbook has stopped")
        answer: dict[str, Any] = json.loads(line)
        return answer

    def reply(self, message: str) -> str | None:
        """The text to post, or None if the message is not for the bot. Post it with markup and mentions off."""
        command, *words = message.split() or [""]
        if command not in ("!roll", "!check", "!odds"):
            return None
        request: dict[str, Any] = {"op": command[1:]}
        if words and "/" in words[0] and words[0].partition("/")[0].replace("-", "").isalpha():
            pairs = (word.partition("=") for word in words[1:])
            request |= {"rule": words[0], "inputs": {name: value for name, _, value in pairs}}
        else:
            request["expression"] = " ".join(words)
        return in_words(self.ask(request))


def in_words(answer: dict[str, Any]) -> str:
    if "error" in answer:
        return f"Sorry: {answer['error']['message']}"
    if "explanation" in answer:
        return "\n".join(answer["explanation"])
    if "rows" in answer:
        return "That is a whole table. Give each input one value."
    if answer["success"] is not None:
        return f"{answer['success']:.1%} to succeed"
    if answer["total"] is not None:
        return f"{answer['total']['mean']:.2f} on average"
    return ", ".join(f"{outcome} {chance:.1%}" for outcome, chance in answer["outcomes"].items())


if __name__ == "__main__":
    bot = Bot(*sys.argv[1:2])
    for message in sys.stdin:
        if (text := bot.reply(message)) is not None:
            print(text, flush=True)
    bot.close()
