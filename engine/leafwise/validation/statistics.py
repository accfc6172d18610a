"""What each statistic is called, and what it means."""

from dataclasses import dataclass

from leafwise.data.setup import Task


@dataclass(frozen=True)
class Statistic:
    title: str
    meaning: str


STATISTICS = {
    "r2": Statistic(
        "R²",
        "The share of the endpoint's variation that is predicted: 1 is perfect, 0 no better than the mean.",
    ),
    "rmse": Statistic("RMSE", "The typical error in the endpoint's units, with large errors counting most."),
    "mae": Statistic("MAE", "The average size of the error, in the endpoint's units."),
    "q2_f1": Statistic("Q²F1", "Like R², but against always guessing the mean of the training set."),
    "q2_f2": Statistic("Q²F2", "Like R², against always guessing the mean of the compounds being scored."),
    "q2_f3": Statistic("Q²F3", "One minus the mean squared error as a share of the training set's variance."),
    "ccc": Statistic("CCC", "How closely the points follow the diagonal; 0.85 or more is usually accepted."),
    "rm2": Statistic(
        "Mean rm²",
        "The squared correlation, lowered for a line that misses the origin; above 0.5 is usually accepted.",
    ),
    "rm2_difference": Statistic(
        "Δrm²", "How much rm² changes when the axes are swapped; below 0.2 is usually accepted."
    ),
    "accuracy": Statistic("Accuracy", "The share of compounds put in the right class."),
    "balanced_accuracy": Statistic(
        "Balanced accuracy",
        "The share put in the right class, with every class counting equally however rare it is.",
    ),
    "sensitivity": Statistic("Sensitivity", "The share of the positive class that is found."),
    "specificity": Statistic(
        "Specificity", "The share of the other compounds that is rightly not called positive."
    ),
    "precision": Statistic("Precision", "The share of the compounds called positive that really are."),
    "fpr": Statistic(
        "False positive rate", "The share of the other compounds that is wrongly called positive."
    ),
    "fnr": Statistic("False negative rate", "The share of the positive class that is missed."),
    "f1": Statistic("F1", "The harmonic mean of precision and sensitivity."),
    "mcc": Statistic(
        "MCC", "The correlation between true and predicted classes: 1 is perfect, 0 no better than chance."
    ),
    "auc": Statistic(
        "AUC",
        "The chance that a member of a class is ranked above a non-member: 1 is perfect, 0.5 is chance.",
    ),
}


def headline(task: Task) -> tuple[str, ...]:
    """Return the keys of the statistics that are shown first."""
    if task == "regression":
        return ("r2", "rmse", "mae")
    return ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "mcc", "auc")
