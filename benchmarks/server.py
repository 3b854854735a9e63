"""Times the embedded server under other settings: python -m benchmarks.server FILE.gguf [SETTING ...].

Each setting gets a process of its own, which is sent a guided turn cold, then a short question, then three more turns.
"""

import argparse
import os
import secrets
import statistics
import subprocess
import sys
from dataclasses import asdict

import httpx

from bot.asking.picking import typed
from bot.asking.prompt import Section, telling_lesson
from bot.llm.local.serve import llama, parameters
from bot.turn.listening import reading


def threads(params, count):
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = count


def batch(params, tokens):
    params.n_batch = params.n_ubatch = tokens


def attention(params, flash):
    params.flash_attn_type = llama().llama_flash_attn_type(flash)


SETTINGS = {
    "shipped": lambda params: None,
    "1-thread": lambda params: threads(params, 1),
    "4-threads": lambda params: threads(params, 4),
    "batch-128": lambda params: batch(params, 128),
    "batch-512": lambda params: batch(params, 512),
    "flash-on": lambda params: attention(params, 1),
    "flash-off": lambda params: attention(params, 0),
    "no-cache": lambda params: setattr(params, "cache_ram_mib", 0),
}
HEROES = ("Rhen", "Mira", "Tobin", "Sella")
WRITTEN = 40


def turn(hero):
    asked = Section("actions", f"{hero} types: I search the fallen mail sacks\nOutcome: The attempt fails.")
    return telling_lesson("guided").then("user", asked).messages


def measure(path, setting):
    key = secrets.token_hex()
    params = parameters(path, key, 1)
    SETTINGS[setting](params)
    server = llama().Server(params)
    client = httpx.Client(headers={"Authorization": f"Bearer {key}"}, timeout=600, trust_env=False)

    def ask(messages, tokens):
        body = {"messages": [*map(asdict, messages)], "max_tokens": tokens}
        reply = client.post(f"{server.listening_address}/v1/chat/completions", json=body | {"ignore_eos": True})
        return reply.raise_for_status().json()["timings"]

    cold = ask(turn(HEROES[0]), 1)
    ask(reading.lesson("fight").then("user", typed("wibble")).messages, 1)
    warm = [ask(turn(hero), WRITTEN) for hero in HEROES[1:]]
    writing = statistics.median(each["predicted_per_second"] for each in warm)
    seconds = statistics.median(each["prompt_ms"] + each["predicted_ms"] for each in warm) / 1000
    print(
        f"{setting:10} reads {cold['prompt_per_second']:5.1f}/s  writes {writing:4.1f}/s  a turn {seconds:4.1f} s"
        f"  after a question {warm[0]['prompt_n']} of {cold['prompt_n']} tokens are read again",
        flush=True,
    )
    os._exit(0)  # the server has no way to stop


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path")
    parser.add_argument("settings", nargs="*", default=[*SETTINGS], help=", ".join(SETTINGS))
    options = parser.parse_args()
    if unknown := set(options.settings) - set(SETTINGS):
        parser.error(f"no such setting: {', '.join(unknown)}")
    if len(options.settings) == 1:
        measure(options.path, options.settings[0])
    for setting in options.settings:
        subprocess.run([sys.executable, "-m", __spec__.name, options.path, setting], check=True)


if __name__ == "__main__":
    main()
