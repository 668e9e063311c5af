"""Turn phone access on, and show a QR code that pairs one phone."""

import argparse
import time

import segno

from studio.cli.client import ask
from studio.cli.failure import Failure
from studio.cli.terminal import plain, styled


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--address", help="the address of this computer that the phone should use")
    parser.add_argument("--prompter", action="store_true", help="open the prompter on the phone, not the deck")
    parser.add_argument("--no-wait", action="store_true", help="print the code and end")


def run(options: argparse.Namespace) -> None:
    wanted = {"address": options.address, "page": "prompter" if options.prompter else "deck"}
    invited = ask("POST", "/api/actions/phone.invite", wanted)
    segno.make(invited["url"], micro=False).terminal(compact=True, border=2)
    code = invited["code"]
    print(
        f"\nScan this with the phone, or open {invited['typed_url']} and type",
        styled(f"{code[:3]} {code[3:]}", "bold"),
    )
    lan = ask("GET", "/api/state")["lan"]
    if others := [
        f"{one['address']} ({one['interface']})" for one in lan["addresses"] if one["address"] != lan["address"]
    ]:
        print(f"If it does not open, try --address with another: {plain(', '.join(others))}")
    if invited["url"].startswith("http:"):
        print("This is plain HTTP, which others on the network can overhear. Use it on a network that you trust.")
    if options.no_wait:
        return
    print("Waiting for the phone ...", flush=True)
    while ask("GET", "/api/state")["phones"]["inviting"]:
        if time.time() > invited["expires_at"]:
            raise Failure(
                "No phone came within five minutes. Is it on the same network, and is the port open in your firewall?"
            )
        time.sleep(0.5)
    print(styled("Paired.", "green"))
