"""The plan for one table, from that table and from what the user has said of it."""

import re
from dataclasses import dataclass, field

from judgecheck_core.model.codes import Code
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.plan import ColumnPlan, Role, TablePlan
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.tables import stem
from judgecheck_core.readers.layouts.columns import Columns, Vocabulary, is_free_text
from judgecheck_core.readers.layouts.stated import stated_for
from judgecheck_core.readers.layouts.systems import evident_system
from judgecheck_core.readers.layouts.wide import annexes, named_as_rater, rater_columns
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    CERTAIN_LABEL,
    ITEM_FILES,
    MODEL_LIKE,
    NAMES,
    OTHER_FILES,
    RATER_LIKE,
    TRUTH_LIKE,
    VERDICT_WORDS,
    plain,
)
from judgecheck_core.readers.parts import Part
from judgecheck_core.readers.spelling import label_key, label_keys

CHOSEN, BY_NAME = "As chosen.", "By its name."
_PAIRWISE: dict[str, Role] = {"model_a": "system-a", "model_b": "system-b", "winner": "label"}
_PIVOT = re.compile(r"(row labels$|(count|sum|average) of )", re.IGNORECASE)
_LONGEST_LEGEND = 20
_FEWEST_ITEMS_ACROSS = 12


def rater_of_file(file: str) -> str:
    return re.sub(r"^verdicts-(?=.)", "", stem(file))


@dataclass
class Guess:
    """`sure` is false where the table alone cannot tell ratings from a description of the items."""

    plan: TablePlan
    columns: Columns
    sure: bool = True
    notes: list[tuple[Code, str, int]] = field(default_factory=list)
    # Why it could not be planned, where that need not stop the reading of the other files.
    problem: InputError | None = None


class Guesser:
    def __init__(self, part: Part, settings: Settings, known: Vocabulary | None = None) -> None:
        self.part, self.settings, self.known = part, settings, known
        self.stated = stated_for(part.table, settings)
        self.columns = Columns(part.table, dict(self.stated.roles), settings.map)
        self.one_scale = settings.ordered or settings.threshold is not None or bool(settings.labels)
        self.roles = {
            n: ColumnPlan(n, role, CHOSEN, chosen=True) for n, role in self.stated.roles.items()
        }
        self.system = [*filter(None, [evident_system(self.columns, settings)])]
        for name in self.system:
            self.columns = Columns(part.table, self.stated.roles | {name: "field"}, settings.map)
            self._give(name, "field", "It names the system under test.")
        self.sure, self.notes = True, list[tuple[Code, str, int]]()

    def guess(self, by_place: bool = True) -> Guess:
        """Without `by_place`, the file's name and folder say nothing."""
        try:
            layout, reason = self._layout(by_place)
            rater = self._assign(layout)
        except InputError as error:
            if self.sure or self.stated.layout:
                raise
            plan = TablePlan(self.part.file, "ignored", "It is not clearly a table of ratings.")
            return Guess(plan, self.columns, False, problem=error)
        if layout not in ("ignored", "raters-as-rows"):
            self._give(self.columns.free, "field", "It describes the item.")
        # The parts of a composite id keep the order in which they were named.
        listed = [n for n in self.roles if self.roles[n].role == "item"]
        listed += [n for n in self.part.table.columns if n in self.roles and n not in listed]
        columns = tuple(self.roles[name] for name in listed if layout != "ignored")
        plan = TablePlan(
            self.part.file,
            layout,
            reason,
            columns,
            self.stated.rater or rater,
            self._layout_is_chosen,
        )
        return Guess(plan, self.columns, self.sure, self.notes)

    def _give(self, names: list[str] | str | None, role: Role, reason: str = BY_NAME) -> None:
        for name in [names] if isinstance(names, str) else names or ():
            self.roles.setdefault(name, ColumnPlan(name, role, reason))

    @property
    def _layout_is_chosen(self) -> bool:
        return bool(self.part.given or (self.stated.layout and not self.part.export))

    def _layout(self, by_place: bool) -> tuple[str, str]:
        part, columns, name = self.part, self.columns, stem(self.part.file)
        if self._layout_is_chosen:
            return part.given or self.stated.layout or "", CHOSEN
        if part.table.aside and (by_place or not part.table.columns):
            return "ignored", part.table.aside
        if part.export or part.probes is not None:
            return part.export.tool if part.export else "probes", "It has that tool's keys."
        if by_place and plain(name) in OTHER_FILES and not self._is_a_panel():
            return "ignored", "By its name, not a file of ratings."
        placed = "truth" if TRUTH_LIKE.fullmatch(name) else "items" * (plain(name) in ITEM_FILES)
        if by_place and placed and not self._is_a_panel():
            return placed, BY_NAME
        if part.table.frame.empty:
            headed = columns.named("label") or part.file.endswith(".jsonl")
            return ("long", "An empty file.") if headed else ("ignored", "It holds no table.")
        if any(map(_PIVOT.match, part.table.columns[:2])) and not columns.named("item"):
            return "ignored", "It is a pivot table."
        if self.settings.format:
            return self.settings.format, CHOSEN
        return self._by_content()

    def _is_a_panel(self) -> bool:
        """Whether it holds several raters' labels on the same items, whatever it is called."""
        columns, rater = self.columns, self.columns.first("rater")
        if self.part.table.frame.empty or self._is_pairwise():
            return False
        named = [
            n for n in columns.candidates([rater]) if MODEL_LIKE.search(n) and named_as_rater(n)
        ]
        if rater is None or not columns.named("item"):
            return len(named) > 1 and not columns.named("label")
        per_item = columns.frame.groupby(columns.named("item")[0])[rater].nunique()
        return bool(per_item.mean() > 1.5 and columns.frame[rater].str.contains(MODEL_LIKE).any())

    def _is_pairwise(self) -> bool:
        return all(map(self.columns.find, _PAIRWISE)) or bool(self.columns.given("system-a"))

    def _by_content(self) -> tuple[str, str]:
        columns, rater = self.columns, self.columns.first("rater")
        chosen, label = columns.given("label"), columns.label()
        if self._is_pairwise():
            return "pairwise", "Each row has two systems and a winner."
        if chosen and (rater or len(chosen) == 1):
            return "long", "Each row is one rating."
        if chosen or (columns.given("ratings") and not label):
            return "wide", "Each rater has a column."
        # Without a column of ids it may be a tab of notes, which must not stop the reading.
        self.sure = bool(columns.named("item") or columns.given("item", "rater"))
        named = columns.named_item()
        if rater and not named and not label and len(columns.table.columns) > 2:
            keys = [name for name in (rater, columns.criterion()) if name]
            if not columns.frame.duplicated(keys).any():
                return self._across(keys)
        item = self._item(rater is None or not label)
        if label and not named and len(columns.frame) <= _LONGEST_LEGEND and not rater:
            legend = columns.frame[label].is_unique and len(columns.frame) > 1
            if legend and (label in item or not item or self.known):
                raise InputError(f"{columns.file} has no column that names the item.")
        if self._is_long(rater, label, item and [*item, *self.system]):
            self.sure |= bool(item) and len(columns.frame) > _LONGEST_LEGEND
            return "long", "Each row is one rating."
        return self._by_vocabulary(item)

    def _across(self, keys: list[str]) -> tuple[str, str]:
        """A few columns beside a rater's name may as well be that rater's accuracy and cost."""
        others = [name for name in self.columns.free if name not in keys]
        self.sure = len(others) > _FEWEST_ITEMS_ACROSS
        if self.known and not all(self.columns.vocabulary(n).mostly_in(self.known) for n in others):
            return "ignored", "Its values are not the raters' labels."
        return "raters-as-rows", "Each rater has a row."

    def _is_long(self, rater: str | None, label: str | None, item: list[str]) -> bool:
        columns = self.columns
        if rater and (label or columns.given("rater")):
            return True
        if rater:
            # In `item, human, judge` the judge is a rater, not the column that names one.
            items = columns.ids(item).nunique() if item else len(columns.frame)
            if items * 2 <= len(columns.frame) and not columns.criterion():
                return True
            others, own = (
                [n for n in columns.table.columns if n not in (rater, *item)],
                columns.vocabulary(rater),
            )
            if any(own.fits(columns.vocabulary(name)) for name in others):
                return False
            judges = sum(map(named_as_rater, others)) > 1 or (columns.frame[rater] == "").any()
            return not (judges and items == len(columns.frame))
        if label is None:
            return False
        own = columns.vocabulary(label)
        alike = rater_columns(columns, [*item, label], own) if own.keys else []
        alike = [name for name in alike if not columns.holds_replies(name)]
        if alike and plain(label) in CERTAIN_LABEL and not columns.given("ratings"):
            self.sure = True
            raise InputError(
                f"{columns.file}: {label!r} stands beside {some(alike)}, with similar values. If "
                "it is the truth, say " + flag("truth_key") + f" {label}. Otherwise name the "
                "column, or the raters' columns, with " + flag("label_key") + "."
            )
        return not alike

    def _by_vocabulary(self, item: list[str]) -> tuple[str, str]:
        columns, self.sure = self.columns, False
        if raters := rater_columns(columns, item, self.known, self.one_scale):
            words, truth = columns.vocabulary(raters[0]), columns.truth()
            graded = truth and words.fits(columns.vocabulary(truth))
            evident = len(raters) > 1 and (graded or VERDICT_WORDS.issuperset(words.keys))
            self.sure = bool(evident or any(map(named_as_rater, raters)))
            return "wide", "Each rater has a column."
        error = columns.first("error")
        if item and error and (columns.frame[error] != "").all():
            return "long", "A judge whose every call failed."
        if item and self.known and columns.given("truth"):
            return "truth", "It holds the truth, and no rater's labels."
        if item and self.known:
            if not columns.truth():
                self.notes.append(
                    ("column", "No column holds labels, so it describes the items.", 1)
                )
            return "items", "No column holds the raters' labels."
        raise InputError(
            f"{columns.file} has no column of labels among {some(columns.table.columns, 12)}. "
            "Name it, or a column for each rater, with " + flag("label_key") + "."
        )

    def _item(self, one_row_each: bool = True) -> list[str]:
        columns = self.columns
        if (named := columns.named_item()) or not one_row_each:
            return named
        return columns.leading_id() or (
            [] if self.settings.plan.get("numbered") else columns.question()
        )

    def _assign(self, layout: str) -> str | None:
        """Gives the columns their roles. Returns the rater, if no column names one."""
        columns = self.columns
        if self.part.export:
            self._give(next(iter(columns.given("truth") or columns.named("truth")), None), "truth")
            return None
        if layout in ("ignored", "probes") or (self.part.table.frame.empty and layout == "long"):
            return rater_of_file(columns.file) if layout == "long" else None
        if self.part.table.frame.empty:
            raise InputError(f"{columns.file} holds no rows of {layout}.")
        if layout == "raters-as-rows":
            self._give(columns.first("rater") or columns.table.columns[0], "rater")
            self._give_details()
            return None
        item = self._item(layout == "wide" or not columns.first("rater"))
        if not item and layout != "wide":
            raise InputError(
                f"{columns.file} has no column that names the item. Choose one of "
                f"{some(columns.table.columns, 12)} with " + flag("item_key") + "."
            )
        self._give(item, "item", BY_NAME if columns.named_item() else "It differs on every row.")
        if layout == "pairwise" or (layout == "truth" and self._is_pairwise()):
            self._pairwise(layout)
        elif layout == "truth":
            self._truth()
        elif layout == "items":
            self._items()
        elif layout == "wide":
            self._wide(item)
        else:
            self._long([*item, *self.system])
        if layout != "truth":
            self._give(columns.truth(), "truth")
        if any(each.role == "truth" for each in self.roles.values()):
            self._give(columns.criterion(), "criterion")
            self._give(columns.first("weight"), "weight")
        named = layout not in ("long", "pairwise") or columns.first("rater")
        return None if named else rater_of_file(columns.file)

    def _give_details(self, *only: Role) -> None:
        for name, role in self.columns.details().items():
            self._give(name if not only or role in only else None, role)
        self._give(self.columns.criterion(), "criterion")

    def _become(self, was: Role, role: Role, reason: str = "") -> None:
        """Without a reason, it follows from the user's choice."""
        for name in self.columns.given(was):
            self.roles[name] = ColumnPlan(name, role, reason or CHOSEN, chosen=not reason)

    def _pairwise(self, layout: str) -> None:
        columns = self.columns
        if not self._is_pairwise():
            raise InputError(f"{columns.file} needs the columns model_a, model_b and winner.")
        for name, role in _PAIRWISE.items():
            part = "truth" if role == "label" and layout == "truth" else role
            self._give(None if columns.given(part) else columns.find(name), part)
        self._give(columns.find("turn"), "item")
        self._give(columns.first("rater"), "rater")
        self._give_details()

    def _truth(self) -> None:
        columns = self.columns
        self._give(
            [*filter(None, (columns.first("rater"), columns.first("reasoning")))],
            "ignored",
            "It could give the truth away.",
        )
        taken = [*self.roles, columns.criterion(), columns.first("weight")]
        chosen = (
            columns.given("truth") or [*filter(None, [columns.truth()])] or columns.given("label")
        )
        labels = chosen or [*filter(None, [columns.label()])] or columns.candidates(taken)
        if len(labels) != 1 and not chosen:
            raise InputError(
                f"{columns.file}: which column holds the truth? Choose from "
                f"{some(columns.table.columns, 12)} with " + flag("truth_key") + "."
            )
        self._become("label", "field")
        self.roles |= {name: ColumnPlan(name, "truth", "The file's labels.") for name in labels}
        parent = labels[0].rpartition(".")[0]
        beside = [
            name
            for name in columns.free
            if name.startswith(f"{parent}.") or name in ("origin", "blind")
        ]
        self._give(beside, "ignored", "It could give the truth away.")

    def _items(self) -> None:
        self._become("label", "field")
        names = [n for n in self.columns.free if plain(n.split(".")[0]) in CERTAIN_LABEL]
        if unread := [name for name in names if name not in self.roles]:
            message = f"{some(unread)} is not read as labels. If it is the truth, use "
            self.notes.append(("column", message + flag("truth_key") + ".", 1))

    def _long(self, item: list[str]) -> None:
        """Several columns of labels are several criteria."""
        columns, rater = self.columns, self.columns.first("rater")
        self._give(rater, "rater")
        self._give_details()
        labels = columns.given("label") or [*filter(None, [columns.label()])]
        candidates = labels or columns.candidates([*self.roles, columns.truth()])
        error = columns.first("error")
        failed = not candidates and error and (columns.frame[error] != "").all()
        if not labels and len(candidates) != 1 and not failed:
            raise InputError(
                f"{columns.file}: which column holds the labels? Choose from "
                f"{some(candidates or columns.table.columns, 12)} with "
                + flag("label_key")
                + ". Several are read as criteria or, with "
                + flag("format")
                + " wide, as raters."
            )
        self._give(candidates, "label", BY_NAME if labels else "No other column could be.")
        model = columns.named("model")
        if (
            not rater
            and model
            and columns.frame[model[0]].nunique() > 1
            and not columns.ids(item).is_unique
        ):
            raise InputError(
                f"{columns.file}: the column {model[0]!r} could name the judge or the "
                "system judged. Say "
                + flag("judge_key")
                + f" {model[0]}, or "
                + flag("item_key")
                + f" {item[0]},{model[0]}."
            )
        if len(candidates) > 1 and (truth := columns.truth()):
            raise InputError(
                f"{columns.file}: {truth!r} is the truth of which criterion? Give one "
                + flag("label_key")
                + "."
            )

    def _wide(self, item: list[str]) -> None:
        columns, frame = self.columns, self.columns.frame
        self._become("label", "ratings")
        guessed = (
            []
            if columns.given("label")
            else rater_columns(columns, item, self.known, self.one_scale)
        )
        raters = [*columns.given("label", "ratings"), *guessed]
        if (
            not columns.named_item()
            and raters
            and all(label_key(name) in label_keys(frame[name].unique()) for name in raters)
        ):
            raise InputError(
                f"{columns.file} seems to have no header row. Add one that names the columns."
            )
        for name in guessed:
            self._give(name, "ratings", BY_NAME if named_as_rater(name) else "It holds labels.")
        for name, (role, rater) in annexes(columns, raters).items():
            if name not in raters and self.stated.roles.get(name, role) == role:
                self.roles[name] = ColumnPlan(name, role, f"It goes with {rater}.", rater)
        self._give_details("repeat", "order")
        if not item:
            message = "No column names the item, so each row is one. " + flag("item_key")
            self.notes.append(("column", message + " names such a column.", 1))
        self._own_up(guessed, [n for n in columns.free if n not in (*self.roles, columns.truth())])

    def _own_up(self, guessed: list[str], fields: list[str]) -> None:
        """Say where the line between raters and fields was a close call."""
        frame, remedy = (
            self.columns.frame,
            "If that is wrong, name the raters with " + flag("label_key") + ".",
        )
        unlike = [name for name in guessed if not RATER_LIKE.search(name)]
        if 0 < len(unlike) < len(guessed):
            message = f"Read as raters, going by their values: {some(unlike)}. " + remedy
            self.notes.append(("guessed-raters", message, len(unlike)))
        constant = [n for n in fields if guessed and named_as_rater(n) and frame[n].nunique() == 1]
        if constant := [name for name in constant if plain(name) not in NAMES["rater"]]:
            said = f"Not read as raters, having one value that no rater uses: {some(constant)}. "
            self.notes.append(("guessed-raters", said + remedy, len(constant)))
        if doubtful := [name for name in fields if not is_free_text(frame[name])]:
            said = f"Read as item fields, not raters: {some(doubtful, 12)}. "
            self.notes.append(("column", said + flag("label_key") + " overrides.", len(doubtful)))
