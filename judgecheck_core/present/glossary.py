"""What the tables' terms mean. The statistician's name for each is given here."""

_ON_THE_WINNER = (
    "This is agreement beyond chance on which of two answers wins. It is known as name-free "
    "kappa, because it stays the same whichever system is called A."
)

TERMS = {
    "Alpha": (
        "Krippendorff's alpha says how far the whole panel agrees. It is 0 when the raters agree "
        "as often as chance would have it, and 1 when they always agree."
    ),
    "Kappa": (
        "Cohen's kappa says how far two raters agree. It is 0 when they agree as often as chance "
        "would have it, and 1 when they always agree."
    ),
    "Fleiss' kappa": "This is read like alpha, but it gives no credit for a near miss.",
    "Raw agreement": "This is how often two raters give the same label, by luck or not.",
    "Gwet's AC1": (
        "This is agreement beyond chance, by a measure that stays high when nearly all items get "
        "the same label."
    ),
    "Linear kappa": (
        "This is kappa on a scale, where a miss by two points counts twice as much as a miss by "
        "one."
    ),
    "Quadratic kappa": (
        "This is kappa on a scale, where a miss by two points counts four times as much as a miss "
        "by one."
    ),
    "Kappa on the winner": _ON_THE_WINNER,
    "Name-free kappa": _ON_THE_WINNER,
    "Kappa, truth": "This is how far the rater agrees with the truth, beyond chance.",
    "Kappa, others": (
        "This is how far the rater agrees with the other raters, on average. The odd one out may "
        "be the best."
    ),
    "Agreement": "This is alpha: 0 when the raters agree by chance, and 1 when they always do.",
    "Accuracy": "The rater gave the true label on this share of the items that have truth.",
    "Exact match": "The rater gave exactly the true score this often. A near miss is wrong.",
    "Truth": "This is the label that you hold to be right, usually given by a person.",
    "SPLIT": "On these items no label has over half of the votes, so a person should decide.",
    "95% interval": "The true figure probably lies in this range. More items make it narrower.",
    "Effective judges": (
        "The panel is worth this many raters who each make their own mistakes. It is the lower of "
        "two estimates."
    ),
    "Estimate from the average pair": (
        "This estimate of the effective judges uses the average overlap of two raters' mistakes. "
        "It is Kish's formula."
    ),
    "Estimate from the strongest pattern": (
        "This estimate of the effective judges notices a bloc of raters who err alike. It uses "
        "the largest eigenvalue of their error correlations. When the two estimates are close, "
        "the raters are called exchangeable."
    ),
    "If mistakes were unrelated": (
        "Raters who each make their own mistakes would score this on these items. On few items, "
        "even they score below their number."
    ),
    "Chance of so low a figure": (
        "Raters with unrelated mistakes would score as low as this panel this often. It is a "
        "p-value, and under 0.05 luck is an unlikely cause."
    ),
    "Overlap of mistakes": (
        "This is 0 when two raters' mistakes are unrelated, 1 when they are always wrong "
        "together, and below 0 when they are wrong on different items. It is the correlation phi."
    ),
    "Above chance": (
        "Both raters were wrong on this many more items than unrelated mistakes would give."
    ),
    "AUC": "A true pass scores above a true fail this often. Chance gives 0.5, and 1 is perfect.",
    "Spearman": (
        "This says how alike two orders of the items are. Chance gives 0, and the same order "
        "gives 1."
    ),
    "Right, held out": "This is the accuracy at a pass mark that was chosen on other items.",
    "Fixed": "The best rater gets these items right, and this one gets them wrong.",
    "Broken": "This rater gets these items right, and the best one gets them wrong.",
    "Adjusted p": (
        "Chance alone would give such a gap this often, allowing for all the comparisons that "
        "were tried."
    ),
    "Coverage": "The rater gave a verdict on this share of all items.",
    "Recall": (
        "The rater caught this share of the items that are truly positive. A skipped one counts "
        "as a miss."
    ),
    "Precision": "This share of the items that the rater called positive truly are.",
    "On decided": "This is precision, without the items whose truth is the abstention label.",
    "Specificity": "The rater did not call this share of the truly negative items positive.",
    "Leaning": (
        "Most errors of a LENIENT rater are wrong passes, and most of a STRICT one are wrong "
        "fails. Without truth, its votes on SPLIT items tell."
    ),
    "Decision": "The rater is the recommended one, is in the recommended vote, or is not needed.",
    "Missed": "This share of the failures, or of the rarer label's items, is not caught.",
    "Wrongly flagged": "This share of the good items, or of the commoner label's, is flagged.",
    "Loss": (
        "This is the mean mistake, each weighed by its cost. Lower is better. With two labels and "
        "no stated costs, it is about 1 minus the balanced accuracy."
    ),
    "People it surely matches": (
        "The judge is shown to do as well as this share of the people, and needs half to pass. "
        "The alternative annotator test calls it the winning rate."
    ),
    "As good as a person on": (
        "On this share of the items, the judge is at least as near the other people as a person "
        "is. The alternative annotator test calls it the advantage probability."
    ),
    "Accuracy on unseen items": (
        "The labels were right this often on items that took no part in choosing or fitting them. "
        "It is also called held-out accuracy."
    ),
    "Least probability": "An item is accepted when the panel model is at least this sure of it.",
    "Corrected": (
        "The items with truth show how the judges err, and this is the rate that truth on every "
        "item would give."
    ),
    "Est. accuracy": (
        "This is a guess from the pattern of votes alone, by the method of Dawid and Skene. It "
        "assumes that raters make unrelated mistakes."
    ),
    "Est. sensitivity": "The rater is estimated to catch this share of the true positives.",
    "Est. specificity": "The rater is estimated to get this share of the true negatives right.",
    "Better than guessing by": (
        "This is 0 for a rater who guesses, and 1 for a perfect one. It is Youden's J: "
        "sensitivity plus specificity, less 1."
    ),
    "Calibration error": "Stated confidence and real accuracy are this far apart, on average.",
    "Brier score": (
        "This penalises confident mistakes and timid right answers, so lower is better. It is the "
        "mean squared error of the stated confidence."
    ),
    "Net gain": (
        "This counts the verdicts that moved for the changed answer, less those that moved "
        "against it."
    ),
    "Excess": "The rater does this so many percentage points more often than the comparison does.",
}
