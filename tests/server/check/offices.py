"""One small manifest in three languages, whose limits are in its words and not in its settings."""

from manifest_server.common.values import value_at, with_value
from tests.support import example_manifest

PLACES = {
    "search": ("tools", 0),
    "record": ("tools", 1),
    "figures": ("tools", 2),
    "codes": ("tools", 3),
    "query": ("tools", 0, "inputs", "query"),
    "limit": ("tools", 0, "inputs", "limit"),
    "record_idno": ("tools", 1, "inputs", "idno"),
    "idno": ("tools", 2, "inputs", "idno"),
    "area": ("tools", 2, "inputs", "ref_area"),
    "start": ("tools", 2, "inputs", "start_period"),
    "end": ("tools", 2, "inputs", "end_period"),
    "codelist": ("tools", 3, "inputs", "codelist"),
    "language": ("tools", 3, "inputs", "language"),
    "guidance": ("resources", 0),
    "server": (),
}
_TEXTS = {
    "en": [
        "Find published series by topic. Returns the best matches, each with its identifier, name "
        "and unit. Use this first when you do not know the identifier.",
        "Explain what one series measures. Returns its definition, method, unit and breaks. Use "
        "this before you interpret any of its figures.",
        "Get the official figures of one series for one area. Returns each value with its unit, "
        "release date and citation. Use this when a question asks for a number.",
        "Look up the codes of areas and groups. Returns each code with its label. Use this to turn "
        "the name of a place into a code.",
        "A few words for the topic",
        "How many matches to return, from 1 to 20; default 5",
        "The identifier of the series, from search_series",
        "The identifier of the series",
        "The code of the area; NAT for the whole country",
        "The first period, inclusive, such as 2024 or 2025-Q2",
        "The last period, inclusive",
        "The identifier of the code list, such as REF_AREA",
        "The language of the labels, as an ISO 639 code; default en",
        "Using the tools: search first, read the metadata before interpreting, take codes from the "
        "code lists, and always cite the source.",
        "The published figures of a fictional office.",
    ],
    "fr": [
        "Trouve les séries publiées sur un sujet. Renvoie les meilleurs résultats, avec leur "
        "identifiant, leur nom et leur unité. À utiliser en premier si l'identifiant est inconnu.",
        "Explique ce que mesure une série. Renvoie sa définition, sa méthode, son unité et ses "
        "ruptures. À utiliser avant d'interpréter un de ses chiffres.",
        "Donne les chiffres officiels d'une série pour une zone. Renvoie chaque valeur avec son "
        "unité et sa date de diffusion. À utiliser quand la question porte sur un nombre.",
        "Donne les codes des zones et des groupes. Renvoie chaque code avec son libellé. À "
        "utiliser pour passer du nom d'un lieu à son code.",
        "Quelques mots sur le sujet",
        "Combien de résultats renvoyer, de 1 à 20 ; 5 par défaut",
        "L'identifiant de la série, obtenu avec search_series",
        "L'identifiant de la série",
        "Le code de la zone ; NAT pour tout le pays",
        "La première période, incluse, par exemple 2024 ou 2025-Q2",
        "La dernière période, incluse",
        "L'identifiant de la nomenclature, par exemple REF_AREA",
        "La langue des libellés, en code ISO 639 ; en par défaut",
        "Pour utiliser les outils : chercher d'abord, lire les métadonnées avant d'interpréter, "
        "tirer les codes des nomenclatures, et toujours citer la source.",
        "Les chiffres publiés par un institut fictif.",
    ],
    "es": [
        "Encuentra las series publicadas sobre un tema. Devuelve los mejores resultados, con su "
        "identificador, su nombre y su unidad. Úsela primero si no conoce el identificador.",
        "Explica qué mide una serie. Devuelve su definición, su método, su unidad y sus rupturas. "
        "Úsela antes de interpretar cualquiera de sus cifras.",
        "Da las cifras oficiales de una serie para una zona. Devuelve cada valor con su unidad y "
        "su fecha de publicación. Úsela cuando la pregunta pida un número.",
        "Da los códigos de las zonas y de los grupos. Devuelve cada código con su etiqueta. Úsela "
        "para pasar del nombre de un lugar a su código.",
        "Unas palabras sobre el tema",
        "Cuántos resultados devolver, de 1 a 20; 5 por defecto",
        "El identificador de la serie, obtenido con search_series",
        "El identificador de la serie",
        "El código de la zona; NAT para todo el país",
        "El primer periodo, incluido, por ejemplo 2024 o 2025-Q2",
        "El último periodo, incluido",
        "El identificador de la lista de códigos, por ejemplo REF_AREA",
        "El idioma de las etiquetas, como código ISO 639; en por defecto",
        "Para usar las herramientas: buscar primero, leer los metadatos antes de interpretar, "
        "sacar los códigos de las listas de códigos y citar siempre la fuente.",
        "Las cifras publicadas por un instituto ficticio.",
    ],
}
_OUTPUTS = [
    ["idno", "name", "measurement_unit", "periodicity"],
    ["idno", "definition_long", "methodology", "measurement_unit", "series_break", "limitation"],
]


def office(language):
    tools = example_manifest()["tools"][:4]
    manifest = {"server": "office", "version": "1.0.0", "resources": [{"uri": "stats://guidance"}]}
    manifest["tools"] = [
        {"name": tool["name"], "readOnlyHint": True, "outputs": outputs or tool["outputs"]}
        for tool, outputs in zip(tools, [*_OUTPUTS, None, None], strict=True)
    ]
    for (place, path), text in zip(PLACES.items(), _TEXTS[language], strict=True):
        manifest = with_value(manifest, (*path, "description"), text)
        if len(path) == 4:
            kind = "integer" if place == "limit" else "string"
            manifest = with_value(manifest, (*path, "type"), kind)
    examples = [
        {"query": "prices", "limit": 3},
        {"idno": "CPI_ALL"},
        {"idno": "CPI_ALL", "ref_area": "NAT", "start_period": "2023", "end_period": "2024"},
        {"codelist": "REF_AREA", "language": "en"},
    ]
    for tool, example in zip(manifest["tools"], examples, strict=True):
        tool["example"] = example
    return manifest


def edited(language, edits):
    """Edits are joined by " && ". Each is a place and then + to add to its text, = to replace it,
    : to set its example value, or ! to require it."""
    manifest = office(language)
    for edit in edits.split(" && "):
        place, how, text = [*edit.split(" ", 2), ""][:3]
        path = PLACES[place]
        present = value_at(manifest, (*path, "description"))
        key, value = {
            "+": ((*path, "description"), f"{present.rstrip('.')}. {text}"),
            "=": ((*path, "description"), text),
            ":": ((*path[:2], "example", *path[3:]), text),
            "!": ((*path[:2], "required"), [*path[3:]]),
        }[how]
        manifest = with_value(manifest, key, value)
    return manifest
