"""A document keeps its ACL when its file is renamed, moved or read again."""

import json
import os
import random
from itertools import count

import pytest

from hopscout import InvalidInput
from hopscout.core.documents import Outcome
from hopscout.ingest import scan
from hopscout.readers import listing
from tests.ingest.conftest import counts, records, stored, write
from tests.ingest.test_sync import mail

PATCHED = ["reader", "board"]
DISCLAIMER = " ".join(f"clause{n}" for n in range(160))


def prose(seed, words=600):
    choose = random.Random(seed).choice
    return " ".join(choose(["the", "of", "and", f"word{choose(range(300))}"]) + choose("abc") for _ in range(words))


def acls(agent):
    return {doc_id: each.acl for doc_id, each in stored(agent).items()}


@pytest.mark.parametrize("label", [None, ["reader", "staff"]])
@pytest.mark.slow
def test_a_renamed_file_keeps_its_patched_acl(anywhere, folder, label):
    anywhere.ingest(folder, sync=True, acl=label)
    anywhere.update("a.md", acl=PATCHED)
    write(folder, {"new.md": "Piers"})
    for old, new in [("a.md", "b.md"), ("b.md", "hr/c.md")]:
        (folder / old).rename(folder / new)
        report = anywhere.ingest(folder, sync=True, acl=label)
        assert (report.renamed, report.removed, report.failures) == ([new], 1, [])
        assert acls(anywhere) == {new: PATCHED} | dict.fromkeys(["new.md", "hr/policy.md", "it/policy.md"], label)


@pytest.mark.parametrize("sync", [True, False])
@pytest.mark.parametrize(
    ("before", "changes", "closed"),
    [
        ("Pay rises", {"a.md": None, "b.md": "Pay rises are frozen until the spring"}, "b.md"),
        (prose(1), {"a.md": None, "b.md": prose(1)[:2400] + prose(2)}, "b.md"),
        (prose(1), {"a.md": None, "old/a.md": prose(1) + " Signed"}, "old/a.md"),
        (prose(1), {"a.md": None, "it/policy.md": prose(1)}, "it/policy.md"),
        (prose(1), {"a.md": prose(2), "a-2023.md": prose(1)}, "a-2023.md"),
    ],
    ids=["short", "edited", "moved and edited", "over another", "rotated"],
)
@pytest.mark.slow
def test_what_seems_to_continue_a_restricted_file_is_closed(agent, folder, sync, before, changes, closed):
    agent.ingest(write(folder, {"a.md": before}), sync=True)
    agent.update("a.md", acl=PATCHED)
    (folder / "a.md").unlink()
    write(folder, {"other.md": prose(3)} | {name: text for name, text in changes.items() if text})
    assert agent.ingest(folder, sync=sync).renamed == [closed]
    assert (agent.read(closed).acl, agent.read("other.md").acl) == (PATCHED, None)


@pytest.mark.parametrize(
    ("before", "name", "text"),
    [
        (f"{prose(1, 400)} {DISCLAIMER}", "b.md", f"{prose(2, 400)} {DISCLAIMER}"),
        ("Minutes of the board: salaries frozen", "b.md", "Minutes of the chess club"),
        (prose(1), "eng/a.md", prose(2)),
    ],
    ids=["boilerplate", "a word", "a name"],
)
def test_a_new_file_that_shares_little_with_a_restricted_one_stays_open(agent, folder, before, name, text):
    agent.ingest(write(folder, {"a.md": before}), sync=True)
    agent.update("a.md", acl=PATCHED)
    (folder / "a.md").unlink()
    report = agent.ingest(write(folder, {name: text}), sync=True)
    assert (counts(report), agent.read(name).acl) == ({"created": 1, "unchanged": 2, "removed": 1}, None)


def test_a_renamed_subfolder_with_mail_and_a_new_prefix(agent, folder):
    agent.ingest(write(folder, {"hr/box.mbox": mail(1, "pay.txt"), "c.jsonl": records(x="one")}), sync=True)
    for doc_id in ("hr/box.mbox/m1@example.org", "x"):
        agent.update(doc_id, acl=PATCHED)
    agent.update("hr/box.mbox/m1@example.org/pay.txt", acl=["reader"])
    before = acls(agent)
    (folder / "hr").rename(folder / "people")
    agent.ingest(folder, sync=True, prefix="p/")
    assert acls(agent) == {f"p/{doc_id.replace('hr/', 'people/')}": acl for doc_id, acl in before.items()}


def test_a_file_moved_to_another_folder_of_the_command(agent, folder):
    roots = [folder / "hr", write(folder / "other", {"b.md": "Piers"})]
    agent.ingest(roots, sync=True, acl=PATCHED)
    (folder / "hr/policy.md").rename(folder / "other/leave.md")
    agent.ingest(roots, sync=True, force=True)
    assert acls(agent) == {"b.md": PATCHED, "leave.md": PATCHED}


@pytest.mark.parametrize(("patch", "expected"), [(None, ["reader", "it"]), (PATCHED, ["reader"])])
def test_a_move_under_another_row_takes_its_acl_but_undoes_no_patch(agent, folder, tmp_path, patch, expected):
    manifest = write(tmp_path, {"m.csv": "path,acl\n.,reader;staff\nit,reader;it\n"}) / "m.csv"
    agent.ingest(folder, sync=True, manifest=manifest)
    if patch:
        agent.update("a.md", acl=patch)
    (folder / "a.md").rename(folder / "it/a.md")
    agent.ingest(folder, sync=True, manifest=manifest)
    assert agent.read("it/a.md").acl == expected


def test_like_records_are_not_closed_by_their_neighbour(agent, tmp_path):
    texts = {f"r{n}": f"Order number {n} for two valves" for n in range(4)}
    agent.ingest(write(tmp_path / "f", {"c.jsonl": records(**texts)}), sync=True)
    agent.update("r0", acl=PATCHED)
    del texts["r0"]
    agent.ingest(write(tmp_path / "f", {"c.jsonl": records(**texts, r9="Order number 9 for two valves")}), sync=True)
    assert set(acls(agent).values()) == {None}


def test_a_patch_outlasts_an_edit_and_new_readers_but_not_a_new_label(agent, folder, monkeypatch):
    def sync(acl):
        return counts(agent.ingest(folder, sync=True, acl=["reader", acl]))

    sync("staff")
    agent.update("a.md", acl=PATCHED, metadata={"held": True})
    agent.update("hr/policy.md", acl=None)
    monkeypatch.setattr(scan, "READERS_VERSION", 0)
    assert sync("staff") == {"unchanged": 3}
    write(folder, {"a.md": "Ferried", "hr/policy.md": "Left"})
    sync("staff")
    assert (agent.read("a.md").acl, agent.read("hr/policy.md").acl) == (PATCHED, ["reader", "staff"])
    sync("all")
    assert agent.read("a.md").acl == ["reader", "all"]


def test_a_new_open_default_opens_no_patched_document(agent, folder, tmp_path):
    agent.ingest(folder, sync=True)
    agent.update("a.md", acl=PATCHED)
    agent.ingest(folder, sync=True, manifest=write(tmp_path, {"m.csv": "path,acl\n.,(everyone)\n"}) / "m.csv")
    assert agent.read("a.md").acl == PATCHED


def test_a_renamed_file_that_is_refused_keeps_its_patch_for_later(agent, folder, tmp_path):
    def sync(rows):
        manifest = write(tmp_path, {"m.csv": f"path,acl\nhr,reader\nit,reader\n{rows}"}) / "m.csv"
        return agent.ingest(folder, sync=True, manifest=manifest)

    sync("a.md,(everyone)")
    agent.update("a.md", acl=PATCHED)
    (folder / "a.md").rename(folder / "b.md")
    assert counts(sync("a.md,(everyone)")) == {"unchanged": 2, "failed": 1}
    assert (sync("b.md,(everyone)").removed, agent.read("b.md").acl) == (1, PATCHED)


@pytest.mark.parametrize("fault", ["not listed", "not opened", "moved during the scan"])
def test_a_file_that_moves_out_of_sight_keeps_its_patch_for_later(agent, folder, monkeypatch, fault):
    def refuse(*given):
        raise InvalidInput("Permission denied")

    def first_without_it(disk, name):
        return [each for each in entries(disk, name) if each.name != "hr/b.md" or next(walks)]

    agent.ingest(write(folder, {"c.md": "Piers"}), sync=True)
    agent.update("a.md", acl=PATCHED)
    (folder / "a.md").rename(folder / "hr/b.md")
    (folder / "it/policy.md").unlink()
    entries, walks = listing.Disk.entries, count()
    with monkeypatch.context() as patch:
        if fault == "not listed":
            patch.setattr(listing.Disk, "entries", lambda disk, name: (refuse if name == "hr" else entries)(disk, name))
        elif fault == "not opened":
            patch.setattr(scan, "_digest", lambda file: None)
            patch.setattr(listing, "read_bytes", refuse)
        else:
            patch.setattr(listing.Disk, "entries", first_without_it)
        report = agent.ingest(folder, sync=True)
    assert (report.removed, ["patched ACL" in each for each in report.notices]) == (1, [True])
    assert agent.ingest(folder, sync=True).removed == 1
    assert acls(agent) == {"hr/b.md": PATCHED, "hr/policy.md": None, "c.md": None}


def test_a_renamed_file_that_is_half_written_keeps_its_patch_for_later(agent, folder):
    whole = json.dumps({"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "markdown", "source": prose(1)}]})
    agent.ingest(write(folder, {"pay.ipynb": whole}), sync=True)
    agent.update("pay.ipynb", acl=PATCHED)
    (folder / "pay.ipynb").unlink()

    report = agent.ingest(write(folder, {"hr/pay.ipynb": whole[:900]}), sync=True)
    assert (report.removed, len(report.failures), ["patched ACL" in each for each in report.notices]) == (0, 1, [True])

    assert agent.ingest(write(folder, {"hr/pay.ipynb": whole}), sync=True).removed == 1
    assert agent.read("hr/pay.ipynb").acl == PATCHED


def test_a_file_that_has_long_been_broken_holds_up_no_removal(agent, folder):
    agent.ingest(write(folder, {"old.ipynb": '{"cells": ['}), sync=True)
    os.utime(folder / "old.ipynb", (0, 0))
    agent.update("a.md", acl=PATCHED)
    (folder / "a.md").unlink()
    report = agent.ingest(folder, sync=True)
    assert (report.removed, len(report.failures), report.notices) == (1, 1, [])


def test_a_renamed_file_whose_write_is_refused_keeps_its_patch_for_later(agent, folder, monkeypatch):
    async def refuse(backend, collection, documents):
        return [Outcome(id=each.id, status="failed", error="The quota is used up") for each in documents]

    agent.ingest(folder, sync=True)
    agent.update("a.md", acl=PATCHED)
    (folder / "a.md").rename(folder / "b.md")
    with monkeypatch.context() as patch:
        patch.setattr(type(agent._backend), "add", refuse)
        assert counts(agent.ingest(folder, sync=True)) == {"unchanged": 2, "failed": 1}
    assert (agent.ingest(folder, sync=True).removed, agent.read("b.md").acl) == (1, PATCHED)
