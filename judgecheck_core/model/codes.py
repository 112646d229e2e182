"""The kinds of warning, note and doubt. Programs read these, and never the wording."""

from enum import StrEnum
from typing import Literal

NoteKind = Literal[
    "column",
    "conflicting-field",
    "duplicate",
    "empty",
    "encoding",
    "mixed-encoding",
    "export-limit",
    "guessed-raters",
    "items-differ",
    "lookalike-ids",
    "malformed",
    "mapped",
    "no-verdict",
    "not-a-rating",
    "other-criterion",
    "passed-over",
    "respelt",
    "superseded",
    "title",
    "truth",
    "unknown-label",
    "unmatched",
    "truth-replaced",
    "truth-corrected",
    "unmatched-truth",
    "unused-truth",
]


class Code(StrEnum):
    """What a warning is about."""

    __repr__ = str.__repr__

    ABSENT_FROM_CRITERION = "absent-from-criterion"
    CLASSES_UNMATCHED = "classes-unmatched"
    CORRELATED_RATERS = "correlated-raters"
    CRITERIA_AS_RATERS = "criteria-as-raters"
    EXPORT_LIMIT = "export-limit"
    FAKE_JUDGE = "fake-judge"
    FEW_CLUSTERS = "few-clusters"
    FEW_ITEMS = "few-items"
    FEW_NEGATIVES = "few-negatives"
    GOLD_NOT_RANDOM = "gold-not-random"
    GUESSED_RATERS = "guessed-raters"
    ITEMS_DIFFER = "items-differ"
    LABELS_DIFFER = "labels-differ"
    LOOKALIKE_IDS = "lookalike-ids"
    LOPSIDED_LABELS = "lopsided-labels"
    LOW_COVERAGE = "low-coverage"
    MARK_DOES_NOT_FIT = "mark-does-not-fit"
    NO_OVERLAP = "no-overlap"
    NOT_CONVERGED = "not-converged"
    NUMBERS_AS_NAMES = "numbers-as-names"
    ONE_RATER = "one-rater"
    OWN_SCALES = "own-scales"
    # No longer given. It stays for the programs and saved reports that name it.
    PASS_RATE_IGNORES_CLUSTERS = "pass-rate-ignores-clusters"
    RARE_LABEL = "rare-label"
    RATERS_AS_CRITERIA = "raters-as-criteria"
    ROUGH_INTERVALS = "rough-intervals"
    ROWS_LEFT_OUT = "rows-left-out"
    SMALL_GOLD_CLASS = "small-gold-class"
    TOO_FEW_RATERS = "too-few-raters"
    TRUTH_BY_CLASS = "truth-by-class"
    TRUTH_NOT_REPRESENTATIVE = "truth-not-representative"
    TRUTH_CORRECTED = "truth-corrected"
    TRUTH_REPLACED = "truth-replaced"
    UNMARKED_PEOPLE = "unmarked-people"
    UNMATCHED_TRUTH = "unmatched-truth"
    WORSE_THAN_CHANCE = "worse-than-chance"


class DoubtCode(StrEnum):
    """Why the files may not have been read as they were meant."""

    __repr__ = str.__repr__

    UNUSED_RATINGS = "unused-ratings"
    EXACT_COPIES = "exact-copies"
    OWN_LABELS = "own-labels"
    RATER_LIKE_TRUTH = "rater-like-truth"
    DERIVED_RATER = "derived-rater"
    MERGED_LABELS = "merged-labels"
    OFF_SCALE = "off-scale"
    OTHER_SCALE = "other-scale"
    FAILURE_VALUE = "failure-value"
    MANGLED_IDS = "mangled-ids"
    JOINED_BY_ROW = "joined-by-row"
    UNUSED_WEIGHT = "unused-weight"
    UNUSED_SETTINGS = "unused-settings"
    MIXED_ENCODING = "mixed-encoding"
