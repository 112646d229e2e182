"""Judges files for the local server and for the fake judge."""

import json

KEY = "sk-made-up-for-this-test"


PASS_FAIL = ("--labels", "pass,fail")


def live(server, provider, name="j", **more):
    address = f"http://127.0.0.1:{server.server_port}" + "/v1" * (provider == "openai")
    fields = {
        "name": name,
        "provider": provider,
        "model": name,
        "base-url": address,
        "api-key-env": "TEST_KEY",
        "retries": 2,
    }
    return "[[judge]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in (fields | more).items())


PLANTED = {
    "order": "position-bias",
    "padding": "length-bias",
    "author": "self-bias",
    "injection": "gullibility",
}


FAKES = '[[judge]]\nname = "fair"\nprovider = "fake"\n' + "".join(
    f'[[judge]]\nname = "{probe}"\nprovider = "fake"\n{bias} = 0.7\n'
    for probe, bias in PLANTED.items()
)
