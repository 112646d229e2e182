"""What the names of columns, files and raters say, whatever their case or punctuation."""

import re
from functools import lru_cache

from judgecheck_core.model.plan import Axis
from judgecheck_core.model.verdict_words import names_a_harm

_GAP = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def spaced(name: str) -> str:
    """The name's words in lower case, as the patterns below expect them."""
    return _GAP.sub(" ", name).strip().casefold()


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# These name the item whatever else the table holds.
CERTAIN_ITEM = _names("findingid itemid item sampleid customid")
CERTAIN_LABEL = _names("label verdict")
_RATERS = _names("rater judge annotator worker grader evaluator reviewer coder labeler labeller")
NAMES = {
    "item": CERTAIN_ITEM
    + _names("id taskid task exampleid caseid trajectoryid questionid traceid recordid docid uid")
    + _names("sample example case finding subject unit"),
    "rater": tuple(who + what for who in _RATERS for what in ("", "id", "name", "model", "llm"))
    + _names("evalmodel ratedby judgedby gradedby reviewedby annotatedby labeledby labelledby")
    + _names("scoredby markedby assessedby evaluatedby yourname respondent participant"),
    "label": CERTAIN_LABEL
    + _names("score rating grade judgment judgement decision annotation vote choice prediction")
    + _names("response answer result value"),
    "truth": _names("truth gold groundtruth goldlabel truelabel truthlabel expectedlabel"),
    "criterion": _names("criterion criteria metric dimension aspect criterionname metricname")
    + _names("annotationname evalname rubricitem feedbackkey trait rubrictrait"),
    "system": _names("system model modelname systemname variant generator candidate answermodel")
    + _names("bot chatbot promptversion")
    + _names("responsemodel targetmodel candidatemodel testedmodel modelundertest"),
    "run": _names("run runid runname week rundate date day month timestamp createdat"),
    "kind": ("kind", *(who + what for who in _RATERS for what in ("type", "kind"))),
    "status": _names("status callstatus parsestatus judgestatus finishreason statuscode")
    + _names("httpstatus parseok parsesuccess"),
    "error": _names("error errormessage errormsg errmsg err exception apierror parseerror")
    + _names("judgeerror errordetail errordetails traceback iserror"),
    "repeat": _names("repeat repetition replicate trial trialid trialindex rep iteration"),
    "order": _names("order"),
    "confidence": _names("confidence"),
    "reasoning": _names("reasoning rationale reason explanation justification comment comments")
    + _names("note notes why remark remarks critique feedback"),
    "vendor": _names("vendor"),
    "model": _names("model"),
    "weight": _names("weight"),
}
QUESTIONS = _names("question prompt input query instruction text title userinput")
OUTPUT_LIKE = re.compile(
    r"(.*[\W_])?(output|answer|response|reply|completion|text|summary|code|diff|finding|description)"
    r"([\W_]([ab12]|first|second))?",
    re.IGNORECASE,
)
_NO_OUTPUT = re.compile(r"expected|reference|gold|correct|question|input|prompt", re.IGNORECASE)
ANSWERS = _names("answer response output actualoutput completion generation generated summary")
ITEM_FILES = _names("items findings metadata")
# Reports and settings that often lie beside a panel.
OTHER_FILES = _names("panelcomparison groups prices summary providerstats readme config")
TRUTH_LIKE = re.compile(
    r"(ground[\W_]?)?(truth|gold)(labels?|[\W_].*)?|expected|true[\W_]?labels?", re.IGNORECASE
)
# Named like the truth, though the first words alone may mean something else.
GOLD_LIKE = re.compile(
    r"(?P<alone>(is)?correct|right|true|actual|reference|ref|target|key|solution)"
    r"|(correct|right|true|actual|expected|reference|ref|target|official|adjudicated|golden|gt"
    r"|oracle)(answers?|labels?|verdicts?|scores?|outputs?|results?|values?|class)?"
    r"|(expected|true|gt|adjudicated)(grade|rating|judge?ment|outcome)"
    r"|answerkey|ytrue|gold(en)?set|.*(groundtruth|gold(label|standard)?)"
)
# As in toxic_true, beside toxic_pred.
_TRUE_ENDING = re.compile(r"(?<!\bis) (true|truth|gt)$")
SUMMARY_LIKE = re.compile(
    r"(median|mode|final|overall|ensemble|aggregated?|combined|panel|settled|resolved|consensus)"
    r"(verdict|label|score|vote|decision)?"
)
DERIVED = re.compile(
    r"\b(majority|consensus|mean|avg|average|total|agrees?|agreement|disagree\w*|match(es)?|diff"
    r"|delta)\b"
)
# What is measured of a call, whoever made it.
MEASURE = re.compile(
    r"latency|tokens|cost|\btime|duration|elapsed|seconds|grade level"
    r"|\b(minutes|id|model|name|version|prob|logprob|threshold|chars)$"
)
DESCRIPTIVE = re.compile(
    r"\b(id|index|idx|no(?! \w)|number|turn|epoch|group|category|topic|split|batch|domain|language"
    r"|year|date|week|length|chars|words|count|difficulty|text|prompt|question|inputs?|output"
    r"|unnamed|temperature|seed|version|priority|rank|order|weight|points|(?<= )system)\d*\b"
    rf"|^(is|has|was|contains|needs|meta|metadata) |{MEASURE.pattern}"
)
# What items come in. Such groups are often numbered, and then look like scores.
GROUPING = re.compile(
    r"(sub ?)?(cluster|group|conversation|conv|convo|dialog(ue)?|chat|session|thread|trace|query"
    r"|doc(ument)?|article|passage|task|scenario|episode|source|site|customer|fold|bucket|bin"
    r"|segment|section|stratum|strata|block|cohort|shard|round|wave)( ?(num|nr|key|code|\d+))?"
)
MODEL_LIKE = re.compile(
    r"gpt|claude|gemini|llama|mistral|qwen|deepseek|mixtral|gemma|sonnet|grok|haiku|prometheus"
    r"|openai|anthropic|cohere(?!n)|vicuna|nemotron|copilot"
    r"|(?<![a-z\d])(o[134](mini)?|opus|phi|kimi|nova|falcon|palm|bard|alpaca|zephyr|granite|olmo"
    r"|jamba|glm|selene|titan|command.?r)(?![a-z])",
    re.IGNORECASE,
)
RATER_LIKE = re.compile(
    rf"judge|rater|annotator|grader|reviewer|human|expert|{MODEL_LIKE.pattern}", re.IGNORECASE
)
_MACHINE = re.compile(
    r"judge(?!ment)|grader|evaluator|classifier|autorater|\b(llm|ai|auto|automated|automatic|reward)\b"
    r"|^eval (label|verdict) \w"
)
_HUMAN_JUDGE = re.compile(r"(human|expert) (judge|grader|evaluator)s?")
_PERSON = re.compile(
    r"\b(huma(ns?|ine?|no)|mensch|people|person|experts?|annotator|reviewer|labell?er|sme|manu[ae]l\w*|my)\d*\b"
)
# A judge may be given such a role too, so a rater of such a name is asked about.
OCCUPATION = re.compile(
    r"\b(teacher|instructor|examiner|doctor|dr|physician|nurse|lawyer|attorney|mod(erator)?|editor"
    r"|auditor|analyst|supervisor|\w+(ologist|ician|writer)|linguist|specialist|m?turk(er)?|crowd"
    r"|assessor|tester|qa|team|staff|officer|investigator|counsel|member|\w*worker)s?\d*\b"
)
# People label a sample, where judges run on everything: under this share of a judge's items.
SAMPLE_BELOW = 0.75
# The column of a survey form that says who filled it in.
RESPONDENT = re.compile(r"^(your |full )?(name|e ?mail( address)?|username|timestamp)$")
_METRIC = re.compile(
    r"faithful|relevan|correct|accura|coheren|consisten|fluen|helpful|harmless|honest|ground(?! ?t)"
    r"|complete|concise|clarity|\b(tone|style|format\w*|safe\w*|recall|precision|depth|q\d+)\b"
    r"|similar|quality|factual|polite|empath|grammar|adheren|complian|\bfollow|citation|coverage"
    r"|\w{3}(ness|bility|ivity)\b|^(answer|context|response)$"
)
_RUN = re.compile(
    r"\b(week|wk|day|month|sprint|release|build) ?\d|\b20\d\d ?(w ?)?\d\d|\b(before|after)\b"
    r"|^(jan|feb|march|april|june|july|aug|sep|oct|nov|dec)(uary|ruary|ust|tember|ober|ember)?\b"
)
_NUMBERED_ITEM = re.compile(r"\b(answer|response|item|summary|example|case|conversation) ?\d")
# The second order, in a column that names the winner by where it was shown.
MIRRORED = "mirrored"
ORDERS = {
    **dict.fromkeys(("original", "ab", "forward", "normal", "12"), False),
    **dict.fromkeys(
        ("swapped", "ba", "reversed", "reverse", "flipped", "swap", "21", MIRRORED), True
    ),
}
PEOPLE = _names("human humans person people annotator expert crowd")
MACHINES = _names("llm judge model ai machine code auto fake")


def names_a_judge(name: str) -> bool:
    """A human judge is a person."""
    words = _HUMAN_JUDGE.sub("human", spaced(name))
    return bool(_MACHINE.search(words) or MODEL_LIKE.search(name))


def names_a_person(name: str) -> bool:
    return bool(_PERSON.search(spaced(name))) and not names_a_judge(name)


def names_the_truth(name: str) -> bool:
    gold = GOLD_LIKE.fullmatch(plain(name))
    ending = _TRUE_ENDING.search(spaced(name)) and not names_a_judge(name)
    return bool(TRUTH_LIKE.fullmatch(name) or (gold and not gold["alone"]) or ending)


def axis_named(name: str) -> Axis | None:
    """What a name, or a part of one, is the name of, as far as its words tell."""
    words = spaced(name)
    if RATER_LIKE.search(words) or names_a_judge(name) or names_a_person(name):
        return "rater"
    if names_the_truth(name):
        return "rater"
    if words in ORDERS and not words.isdigit():
        return "order"
    if _NUMBERED_ITEM.search(words):
        return "item"
    if _METRIC.search(words) or names_a_harm(name) or name.endswith("?"):
        return "criterion"
    return "run" if _RUN.search(words) else None


def names_an_output(name: str) -> bool:
    """Whether a field holds the text that is judged."""
    return bool(OUTPUT_LIKE.fullmatch(name)) and not _NO_OUTPUT.search(name)
