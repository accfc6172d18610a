"""What chemists call their columns. Each pattern applies to a name as `words` gives it."""

import re

_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def words(name: str) -> str:
    """Return a name as lower-case words with single spaces: ``CompoundID`` gives "compound id"."""
    return " ".join(re.findall(r"[^\W_]+|[#±№]", _WORD_BREAK.sub(" ", name).lower()))


def _any_word(*choices: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)({'|'.join(choices)})(?!\S)")


def _whole(*choices: str) -> re.Pattern[str]:
    return re.compile(rf"^({'|'.join(choices)})$")


_THING = "(compound|cpd|cmpd|molecule|sample|substance|chemical|entry|row|record|serial|run|experiment)"
_PREFIX = f"({_THING}|mol|comp|data|exp|s|sl|sr|pubchem|chembl)"

# What tells one row or compound from another.
ROW_NUMBER = _whole(_THING, f"({_PREFIX} ?)?(no|nr|num|number|#|№|n°|index|idx|key|code|tag|order)", "番号")
KEY = _whole(f"{_THING} (key|code|no|number)", "source id")
UNNAMED = _whole(r"(column|unnamed) \d+")
IDENTIFIER = _any_word(f"{_PREFIX}?u?ids?", "cid|sid|cas(rn|no)?|inchi ?(key)?|einecs|ec (no|number)")
NAME = _whole(_THING, f"({_PREFIX} |iupac |common |trivial )?(name|title|identifier)s?")

# What is about the data, and not about the compound.
_RECORD = (
    "refs?|references?|citations?|doi|pmid|url|authors?|journal|literature|document|year|date",
    "comments?|notes?|remarks?|operator|analyst|batch|(molecule )?max phase|potential duplicate",
)
PROVENANCE = _any_word(
    *_RECORD, "^(data )?sources?", "(?<!repeat )(?<!monomer )units?$", "relation|qualifier"
)
NUMBERED_PROVENANCE = _whole(*_RECORD, "source", "(ref|reference|batch) (no|nr|number|#)", r"\w+ (year|date)")
SPLIT = _whole(
    "(data ?|sub ?)?set|split|assignment|partition|(cv )?fold", "(is |in )?(train(ing)?|test)( test)?( set)?"
)

# What is about the endpoint's measurement.
SPREAD = _any_word(
    "sd|std|std ?dev|stdev|standard deviation|sem?|std ?err|err|error|erreur|fehler|unc|ci ?95|95 ci"
)
UNCERTAINTY = _any_word("uncertainty|±")
REPLICATES = _whole("((n|no|num|number)( of)? )?(occurrences|replicates?|measurements|repeats)")
RELIABILITY = _whole("group|grade|quality|reliability|confidence")
MEASURED = _any_word("measured|experimental|expt?l?|observed|obsd?|actual")
PREDICTED = _any_word("predicted|prediction|pred|calculated|calcd?|computed|estimated|fitted|residuals?")
DERIVED = _whole("ligand efficiency.*", "(original|raw|reported) value")
#: One of several readings of a quantity, or a limit of its interval. The rest of the name is the quantity.
READING = _any_word(
    r"(rep(licate|eat)?|run|trial|test|exp(eriment)?|measurement|reading|n(?= )) ?#? ?\d",
    r"(?<=\w )\d|(95 )?(lower|upper|low|high|min|max)( 95)?( (ci|cl|limit|bound))?|ci",
)
AVERAGE = _any_word("mean|average|avg|median|geomean")

# Likely endpoints.
TARGET = re.compile(r"\b(target|endpoint|response|outcome)$|^y$")
CLASS = _any_word("class|classification|label|activity|active|toxic|toxicity|tox")
PROPERTY = _any_word(
    "log ?(s|bcf|bb|koc)|solubility|p? ?(ic|ec|lc|ld|gi) ?50|p?k[id]|p ?chembl|tc|tg|bp|mp",
    "emission|yield|delta ?g|(boiling|melting|clearing|cloud|flash) (point|temperature)",
)

DESCRIPTOR = _any_word(
    "mw|[acmx]? ?log ?[pd]|t?psa|hb[ad]|homo|lumo|dipole|mol(ecular|ar)? (weight|mass|volume)"
)

# What the experimenter sets.
CONDITION = _any_word(
    r"^[tpx]\d?( \w{1,4})?$",
    "temp|temperature|pressure|ph|conc|concentration|fraction|ratio|time|dose|salinity|ionic strength",
    "humidity|loading|solvent|medium",
)
#: A homologous series, or a sweep of conditions, counts upwards just as a row number does.
SERIES = _any_word(
    "^(n?c|z)$",
    "carbons?|chain|length|atoms|atomic|count|(number|no) of|^num|rings|mw|weight|mass",
    CONDITION.pattern,
)
