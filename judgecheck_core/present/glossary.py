"""What the tables' terms mean."""

TERMS = {
    "Kappa": "Cohen's kappa: agreement beyond chance, from 0 (chance) to 1 (perfect).",
    "Phi": "The correlation of two raters' errors: 0 if unrelated, 1 if they fail together.",
    "Above chance": "Items that both got wrong, beyond what unrelated errors would give.",
    "AUC": "How often a true pass scores above a true fail: 0.5 is chance, and 1 is perfect.",
    "Spearman": "How alike two orders of the items are, from 0 (chance) to 1 (the same).",
    "Right, held out": "Accuracy at a pass mark that was chosen on other items.",
    "Fixed": "Items that the best rater gets right and this one gets wrong.",
    "Broken": "Items that this rater gets right and the best one gets wrong.",
    "Adjusted p": "How often chance alone would give such a gap, allowing for all that was tried.",
    "Coverage": "The share of all items on which the rater gave a verdict.",
    "Recall": "Of the true positives, the share that the rater caught. A skipped one is a miss.",
    "Precision": "Of the rater's positive calls, the share that were right.",
    "On decided": "Precision, without the items whose truth is the abstention label.",
    "Specificity": "Of the true negatives, the share that the rater did not call positive.",
    "Leaning": "On SPLIT items: LENIENT mostly votes positive, STRICT mostly does not.",
    "Kappa, others": (
        "Mean unweighted kappa with the other raters. The odd one out may be the best."
    ),
    "Winning rate": "The share of the people whom the judge matches or beats. Half passes.",
    "Advantage probability": (
        "How often the judge is at least as near the other people as a person is."
    ),
    "Youden's J": "Sensitivity + specificity - 1. Zero is chance.",
    "Held-out accuracy": "Measured on items that took no part in the choice.",
    "Calibration error": "The mean gap between stated confidence and accuracy.",
    "Brier score": "The mean squared error of the stated confidence. Lower is better.",
    "Net gain": "Verdicts that moved for the changed answer, less those that moved against it.",
    "Alpha": "Krippendorff's alpha: the whole panel's agreement beyond chance, from 0 to 1.",
    "Kappa, truth": "Unweighted kappa between the rater and the truth.",
    "Quadratic kappa": "Kappa on a scale, where a near miss counts for less than a wide one.",
    "Name-free kappa": "Kappa on pairwise verdicts that does not depend on the systems' names.",
    "Gwet's AC1": "Agreement beyond chance, by a measure that stays high on lopsided labels.",
    "Excess": "How much more often than the comparison, in percentage points.",
    "Effective judges": "How many raters with unrelated errors would be worth as much.",
}
