"""The store of replies, in each of its versions."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from judgecheck_core.judging.providers import OK, Reply
from judgecheck_core.judging.questions import Form, Question
from judgecheck_core.judging.replies import Call, ReplyStore
from judgecheck_core.judging.roster import Judge
from judgecheck_core.model.errors import StoreError
from judgecheck_core.workspace import database
from tests.helpers.judges import PASS_FAIL, live
from tests.helpers.paths import STORED

CALL = Call(Judge("j", "openai", "m"), Question("Judge.", Form(("a", "b")), (), ("answer",)))


def test_an_empty_reply_of_version_1_is_made_again(tmp_path):
    store = ReplyStore(tmp_path / "replies.sqlite")
    shutil.copyfile(STORED / "run/replies.sqlite", store.path)
    with closing(sqlite3.connect(store.path)) as connection, connection:
        row = {"fingerprint": CALL.fingerprint, "judge": "j", "seconds": 1}
        database.insert(connection, "replies", row | {"text": "", "status": OK})
    assert (len(store.load()), store.usage()) == (10, [])
    for said in ("a", "b"):
        store.add(CALL, Reply(said, OK, 1, 1), 1)
    assert store.load()[CALL.fingerprint][0].text == "a"


def test_version_2_is_still_read(tmp_path):
    store = ReplyStore(tmp_path / "replies.sqlite")
    shutil.copyfile(STORED.with_name("v2") / "replies.sqlite", store.path)
    assert store.load() == {CALL.fingerprint: (Reply("a", OK, 90, 30), 1)}
    assert [(u.setup, u.output_tokens) for u in store.usage()] == [
        (CALL.setup, 2000),
        (CALL.setup, 30),
    ]


def test_a_failed_write_does_not_disown_earlier_replies(tmp_path, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    store = ReplyStore(tmp_path / "replies.sqlite")
    store.create()
    monkeypatch.setattr(database, "insert", full)
    with pytest.raises(StoreError, match=r"^replies.sqlite .*is full.*are kept"):
        store.add(CALL, Reply("a", OK, 1, 1), 1)


@pytest.mark.parametrize(("command", "name"), [("run", "items.jsonl"), ("probe", "probes.json")])
def test_nothing_is_asked_if_the_output_cannot_be_written(
    cli, server, arguments, tmp_path, command, name
):
    (tmp_path / "out" / name).mkdir(parents=True)
    ran = cli(command, *arguments(live(server, "openai"), ["ok"]), *PASS_FAIL)
    assert (ran.code, server.seen, f"{name} could not be written" in ran.err) == (2, [], True)
    assert [path.name for path in (tmp_path / "out").iterdir()] == [name]
