"""The usual names of columns and files, compared without case or punctuation."""

import re


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# The first few of "item" and "label" are certain; the others are taken when nothing competes.
CERTAIN_ITEM = _names("findingid itemid item sampleid")
CERTAIN_LABEL = _names("label verdict")
NAMES = {
    "item": CERTAIN_ITEM
    + _names("id taskid task exampleid caseid trajectoryid questionid traceid recordid docid uid")
    + _names("sample example case finding subject unit"),
    "rater": _names("rater raterid ratername judge judgeid judgename judgemodel annotator")
    + _names("annotatorid worker workerid grader evaluator reviewer coder labeler labeller"),
    "label": CERTAIN_LABEL
    + _names("score rating grade judgment judgement decision annotation vote choice prediction")
    + _names("response answer result value"),
    "truth": _names("truth gold groundtruth goldlabel truelabel truthlabel expectedlabel"),
    "criterion": _names("criterion criteria metric dimension aspect"),
    "kind": _names("kind ratertype raterkind"),
    "status": _names("status callstatus parsestatus judgestatus finishreason statuscode")
    + _names("httpstatus parseok parsesuccess"),
    "error": _names("error errormessage errormsg errmsg err exception apierror parseerror")
    + _names("judgeerror errordetail errordetails traceback iserror"),
    "repeat": _names("repeat repetition replicate trial trialid trialindex rep iteration"),
    "order": _names("order"),
    "confidence": _names("confidence"),
    "reasoning": _names("reasoning rationale reason explanation justification comment comments")
    + _names("note notes why remark remarks"),
    "vendor": _names("vendor"),
    "model": _names("model"),
    "weight": _names("weight"),
}
TRUTH_LIKE = re.compile(
    r"(ground[\W_]?)?(truth|gold)(labels?|[\W_].*)?|expected|true[\W_]?labels?", re.IGNORECASE
)
ITEM_FILES = _names("items findings metadata")
# Reports and settings that often lie beside a panel.
OTHER_FILES = _names("panelcomparison groups prices summary providerstats readme")

# Columns that are worked out from the raters' own.
_DERIVED = "majority|consensus|mean|average|total|agree|agreement|match|diff|delta"
DERIVED = re.compile(
    rf"(^|[\W_])({_DERIVED})($|[\W_])|^(label|gold|truth|meta|metadata)\.", re.IGNORECASE
)
# A column with one of these words in its name describes the item, whatever its values.
DESCRIPTIVE = re.compile(
    r"(^|[\W_])(id|index|no|turn|epoch|group|category|topic|split|batch|domain|language|year|date"
    r"|time|timestamp|latency|duration|cost|tokens|length|chars|words|count|difficulty|text|prompt"
    r"|question|input|output|unnamed|temperature|seed|version|priority|rank|weight|"
    + _DERIVED
    + r")"
    r"\d*($|[\W_])|^(label|gold|truth|meta|metadata)\.",
    re.IGNORECASE,
)
MODEL_LIKE = re.compile(
    r"gpt|claude|gemini|llama|mistral|qwen|deepseek|mixtral|gemma|sonnet|grok", re.IGNORECASE
)
RATER_LIKE = re.compile(
    rf"judge|rater|annotator|grader|reviewer|human|expert|{MODEL_LIKE.pattern}", re.IGNORECASE
)
# Not certain enough to be read as the truth, and worth a question.
GOLD_LIKE = re.compile(
    r"(correct|right|true|actual|expected|reference|ref|target|official|adjudicated|golden|gt|key"
    r"|solution|oracle)(answers?|labels?|verdicts?|scores?|outputs?|results?|values?|class)?"
    r"|answerkey|ytrue|gold(en)?set|.*(groundtruth|gold(label|standard)?)"
)
# Files with such a name take their rater from their folder.
OUTPUT_LIKE = re.compile(
    r"result|out(put|$|[\W_])|verdict|score|label|rating|prediction|judg|eval|data|run|response",
    re.IGNORECASE,
)


ORDERS = {
    **dict.fromkeys(("original", "ab", "forward", "normal", "12"), False),
    **dict.fromkeys(("swapped", "ba", "reversed", "reverse", "flipped", "swap", "21"), True),
}
PEOPLE = _names("human humans person people annotator expert crowd")
MACHINES = _names("llm judge model ai machine code auto fake")
# Labels that are nearly always somebody's verdict, and those that may as well describe an item.
VERDICT_WORDS = frozenset(
    _names("pass fail passed failed correct incorrect right wrong good bad accept reject tp fp")
)
YES_OR_NO = frozenset(_names("yes no true false y n"))


MIDDLE_WORDS = frozenset(
    _names(
        "tie draw a=b partial partly unsure maybe borderline unclear uncertain abstain "
        "neutral mixed"
    )
)
SUMMARY_LIKE = re.compile(
    r"(median|mode|final|overall|ensemble|aggregated?|combined|panel)(verdict|label|score|vote|decision)?"
)
# What a judge's one column is called where the file's name says who the judge is.
ANY_JUDGES = re.compile(
    r"(llm)?(judge|grader|rater)(output|verdict|label|score|rating|response|decision)"
)
