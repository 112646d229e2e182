"""The shipped schema of the JSON report."""

import json

import jsonschema

from scripts.make_schema import PATH

VALIDATOR = jsonschema.Draft202012Validator(json.loads(PATH.read_text()))
