"""Knows what agencies call their columns.

Titles are compared without case, accents or punctuation.
"""

import re
from functools import lru_cache

from manifest_server.common.words import fold
from manifest_server.statistics import RECORD_FIELDS
from manifest_studio.ingest.roles import LevelRole

# Within a role, an earlier title wins over a later one.
_TITLES = {
    "value": "obsvalue factvaluenumeric numericvalue v40 v41 v42 value observationvalue datavalue "
    "valeur valor wert waarde valore figure val observation indhold",
    "period": "timeperiod period date time refdate refperiod timedim observationdate year yr "
    "quarter qtr month week semester periode perioden periodo fecha datum annee ano anno "
    "jahr jaar trimestre mois mes quartal monat yearmonth referenceperiod fiscalyear financialyear "
    "tid zeit vuosi rok tahun yil год calendarweek semana semaine woche kwartaal kvartal",
    "series": "series idno indicator serie indicateur indicador indikator cdid",
    "area": "refarea geo geoarea area location country countryiso3 iso3 iso3c iso iso2 iso2c m49 "
    "geography geographicarea referencearea spatialdim reporter economy entity region state "
    "province county district localauthority municipality city territory pays pais land regio "
    "departement commune provincia gebiet regios regions provincias comunidadesautonomas "
    "municipios municipio gemeente kommun kunta alue bundesland canton countries",
    "status": (
        "obsstatus obsflag observationstatus status flag flags datamarking marking statut estado "
        "qualifier"
    ),
    "confidentiality": "confstatus obsconf suppressed",
    "unit": "unitmeasure unit units unitofmeasure measurementunit uom unite unidad einheit",
    "multiplier": "unitmult unitmultiplier multiplier powercode scalarfactor scale magnitude",
    "note": "note notes footnote footnotes comment comments remark remarks obscom commentobs "
    "obscomment obsfootnote source datasource countrynotes lowerbound upperbound lower upper "
    "lowerci upperci standarderror marginoferror decimals timeformat title titlecompl baseper "
    "obsprebreak symbol",
    "estimated-after": "estimatesstartafter",
    "ignore": "dataflow structure structureid structurename serieskey obskey key vector dguid "
    "coordinate terminated scalarid uomid rowid sortorder midperiod indexlevel0 unnamed0",
    "breakdown": "sex gender age agegroup freq frequency sexe sexo edad geschlecht alter quintile "
    "decile wealthquintile urbanisation residence education adjustment sadj industry sector "
    "activity occupation product commodity item category group type ethnicity race religion "
    "class partner sheet",
}
_ROLE_OF = {title: LevelRole(role) for role, titles in _TITLES.items() for title in titles.split()}
_RANK_OF = {title: rank for rank, title in enumerate(_ROLE_OF)}

_OTHER_TITLES_OF_FIELDS = {
    "name": "title label libelle indicatorname seriesname dataitemdescription indicatoravailable "
    "nomdelindicateur nomdelaserie libelledelindicateur libelledelaserie nombredelindicador "
    "nombredelaserie",
    "definition_long": "definition description sourcenote longdefinition "
    "nationalindicatordescription",
    "definition_short": "shortdefinition",
    "methodology": "method computationcalculations statisticalconceptandmethodology",
    "limitation": "limitations limitationsandexceptions datafootnote",
    "measurement_unit": "unit units unitmeasure unitofmeasure computationunits unite unidad "
    "unidade unidades einheit eenheid enhet unidaddemedida",
    "UNIT_MULT": "unitmult unitmultiplier powercode",
    "periodicity": "frequency freq",
    "seasonal_adjustment": "seriestype",
    "aliases": "idbank",
    "sources": "source fuente fuentes quelle fonte bron kalla kilde sumber источник "
    "sourceorganization sourceorganisation1",
    "database_id": "datasource",
    "keywords": "datakeywords",
    "geographic_units": "nationalgeographicalcoverage",
    "license": "licence licensetype",
    "citation_requirement": "citation",
    "RELEASE": "releasedate lastupdate lastupdated lastupdateddate dernieremiseajour",
    "SOURCE_URL": "sourceaddress",
}
PROVENANCE_FIELDS = ("RELEASE", "SOURCE_URL", "license", "citation_requirement")
"""Lists the fields that a tidy file may repeat in a column."""

_CONFIDENTIALITY = re.compile("confiden[ct]i[ae]l|^suppression(flag|code)?$|^geheim|^secret$")
# French and Spanish put these words before what they are said of, and English puts its own after.
_CODE_FIRST = "codigo|code|cod(?!igo)|identifiant|identificador"
_LABEL_FIRST = "libelle|label|nombre|nom(?!bre)|intitule|titre|titulo|descripcion|denominacion"
_LABEL_LAST = "name|label|description|text|title"
_CODE_WORDS = re.compile(rf"^(?:{_CODE_FIRST})(?=.{{3}}|$)|(?:codem49|codes?|codigo|id)$")
_LABEL_WORDS = re.compile(rf"^(?:{_LABEL_FIRST})(?=.{{3}}|$)|(?:{_LABEL_LAST})$")
_LINKING_WORDS = re.compile(rf"^({_CODE_FIRST}|{_LABEL_FIRST}) (?:de la|de l|del|du|des|de|d) ")
# "Nombre de régions" is a count in French, and "Nombre de región" a name in Spanish.
_FRENCH_COUNT = re.compile(r"nombre (?:des? |d )(?!pais$)\w+[sx]\b")


@lru_cache(maxsize=4096)
def title_key(title: str) -> str:
    """Returns a title's letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, fold(title)))


_FIELD_OF = {title_key(name): name for name in RECORD_FIELDS} | {
    title: name for name, titles in _OTHER_TITLES_OF_FIELDS.items() for title in titles.split()
}


@lru_cache(maxsize=4096)
def subject_of(title: str) -> str:
    """Returns a key that is the same for "Code du pays", "Nom du pays" and "Pays"."""
    words = " ".join(re.findall(r"[^\W_]+", fold(title)))
    bare = title_key(words if _FRENCH_COUNT.match(words) else _LINKING_WORDS.sub(r"\1", words))
    return _LABEL_WORDS.sub("", _CODE_WORDS.sub("", bare, 1), 1) or bare


def says_only_code(title: str) -> bool:
    """Tells whether it is a title such as "Code", which does not say of what."""
    return bool(_CODE_WORDS.fullmatch(title_key(title)))


def says_only_label(title: str) -> bool:
    """Tells whether it is a title such as "Name", which does not say of what."""
    return bool(_LABEL_WORDS.fullmatch(title_key(title)))


def says_code(title: str) -> bool:
    return bool(_CODE_WORDS.search(title_key(title)))


def says_label(title: str) -> bool:
    return bool(_LABEL_WORDS.search(title_key(title)))


@lru_cache(maxsize=4096)
def role_by_title(title: str) -> LevelRole | None:
    if _CONFIDENTIALITY.search(title_key(title)) and not title.startswith("attribute:"):
        return LevelRole.CONFIDENTIALITY
    bare = re.sub(r"^\d{1,2}\. ", "", title)
    subject = subject_of(bare)
    # An "estado" that has a code and a name is as likely to be a state as a status.
    role = _ROLE_OF.get(title_key(bare)) or (None if subject == "estado" else _ROLE_OF.get(subject))
    # Columns may be numbered, but "1. Quartal" is a period and no title for a column of them.
    return None if role is LevelRole.PERIOD and bare != title else role


def rank_of(title: str) -> int:
    return _RANK_OF.get(subject_of(title), _RANK_OF.get(title_key(title), len(_RANK_OF)))


def field_by_title(title: str) -> str:
    """Returns the field of a series' record, with its language if it has one, or ""."""
    name, separator, language = title.partition("@")
    field = _FIELD_OF.get(title_key(name), "")
    return field and field + separator + language.strip().lower()


def identifier(title: str) -> str:
    """Makes a breakdown's or a note's name of a title: "Age group code" gives AGE_GROUP."""
    words = re.findall(r"[^\W_]+", fold(title).upper())
    return "_".join(words[:-1] if words[1:] and words[-1] in ("CODE", "ID") else words)
