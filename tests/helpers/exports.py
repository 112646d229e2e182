"""Short views of a panel read from an export."""


def rows(panel):
    return {
        name: " ".join(own.get(item, ".") for item in panel.items)
        for name, own in panel.raters.items()
    }


def cautions(panel):
    return " ".join(note.message for note in panel.receipt.notes if note.kind == "export-limit")
