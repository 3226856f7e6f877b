"""The words that the rules listen for, in English, French and Spanish, without case or accents.

A hyphen joins the words of a phrase.
"""


def _set(words: str) -> frozenset[str]:
    return frozenset(word.replace("-", " ") for word in words.split())


SEARCHING_VERBS = _set(
    "search find seek discover rechercher chercher trouver recherche cherche buscar busca encontrar"
)
GIVING_VERBS = SEARCHING_VERBS | _set(
    """get list fetch read retrieve return show give provide describe lookup look download export
    display extract obtain report print query browse resolve tell explain view load count generate
    render inspect preview
    obtenir lister lire afficher donner decrire consulter recuperer renvoyer extraire
    obtient liste lit affiche donne decrit recupere fournit obtener listar leer mostrar consultar
    describir devolver recuperar obtiene lista lee muestra consulta recupera obter
    renvoie retourne devuelve retorna proporciona"""
)
WRITING_VERBS = _set(
    """create update delete remove add insert write set put post patch upload edit modify change
    replace save store publish unpublish submit send drop erase purge reset overwrite append upsert
    rename move assign revoke approve cancel archive register subscribe revise correct import
    creer supprimer modifier ajouter ecrire enregistrer publier envoyer effacer mettre met
    cree supprime
    modifie ajoute enregistre efface crear eliminar borrar actualizar modificar agregar anadir
    escribir guardar publicar enviar crea elimina borra actualiza modifica agrega guarda"""
)
COMPUTING_VERBS = _set(
    """calculate compute forecast predict estimate extrapolate interpolate impute nowcast
    calculer prevoir estimer predire extrapoler calcule prevoit estime predit
    calcular estimar pronosticar predecir proyectar calcula estima pronostica predice proyecta"""
)
COMPUTING_PHRASES = _set(
    """by-interpolation linear-interpolation by-extrapolation are-interpolated is-interpolated
    are-extrapolated works-out work-out calculated-on-request computed-on-request on-the-fly
    par-interpolation par-extrapolation sont-interpolees por-interpolacion por-extrapolacion
    fills-in fills-gaps fills-missing"""
)
ANALYSING_VERBS = _set(
    """rank summarise summarize aggregate average sum derive analyse analyze project simulate
    smooth correlate rebase deflate classer agreger resumer agrege clasificar promediar resumir"""
)
"""These compute figures only when figures are what they work on."""
VERBS = (
    GIVING_VERBS
    | WRITING_VERBS
    | COMPUTING_VERBS
    | ANALYSING_VERBS
    | _set(
        """check compare convert translate validate verify inspect explore identify match map locate
        filter select sort pick choose suggest recommend run execute call ask answer open close
        preview plot draw chart visualise visualize format parse decode encode cite build make
        compile test detect determine evaluate assess classify enumerate scan request pull push
        collect gather access navigate follow trace track watch monitor wait start stop enable
        disable activate deactivate confirm manage merge fork mark dismiss star unstar unresolve
        invite resend rotate migrate promote disconnect connect clone copy sync refresh apply
        define expand split join link attach lock unlock restore review echo ping think help use
        geocode disaggregate tabulate transform normalise normalize sample peek grep head fill
        reprioritize reorder unassign clear deploy install prepare process propose take is has
        control comparer verifier convertir traduire expliquer
        comparar verificar traducir explicar ver"""
    )
)
LEAD_INS = _set(
    """also this the a tool function it will can use to that lets allows you used is staff users
    may then elle aussi tambien cet outil permet de d il esta herramienta permite"""
)

RETURNS = _set(
    """return returns returned returning gives give provides yields lists shows comes-back come-back
    you-get responds response answer answers reply result results output outputs contains includes
    comes-with come-with carries delivers reports
    retrieves fetches renvoie renvoient retourne donne fournit rend reponse
    resultat resultats contient indique devuelve retorna proporciona entrega respuesta resultado
    resultados contiene incluye ofrece"""
)
WHEN = _set(
    """use-this use-it use-when use-for use-to use-only use-after use-before use-first use-instead
    use-in use-as use-if used-to used-for used-when useful call-this call-it call-when call-first
    when whenever if-you if-the if-a best-for ideal suitable prefer instead start-here start-with
    before after once should-be choose-this pick-this first-step good-for helpful suited
    utiliser utilisez utile lorsque lorsqu quand avant apres appeler appelez sert servez si
    usar use-esta use-este usela uselo usala usalo usarla usese utilice utilicela utilizar util
    cuando antes despues llame llamar sirve"""
)
PURPOSE = (
    r"\b(?:to (?:show|visuali[sz]e|compare|find|resolve|check|see|discover|display|analy[sz]e|"
    r"identify|verify|inspect|understand|[a-z]{3,}(?:ate|i[sz]e|ify)s?)|for [a-z]+ing|so that|"
    r"so you|in order to|For [^.,]+, use)\b"
)
FIRST = _set(
    """first before after beforehand once start-here start-with requires needs prerequisite
    abord avant apres premier prealable primero antes despues previamente"""
)
NEGATIONS = _set("no not never without nor cannot t ne n pas sans aucun aucune sin nunca ni")
EXAMPLE_MARKS = _set(
    "e-g eg i-e one-of values topics such-as example examples instance like etc exemple comme "
    "ejemplo ej p-ex como"
)
CODE_MARKS = _set(
    """code codes codelist coded identifier identifiers id ids iso iso2 iso3 iso-3166 m49 nuts fips
    one-of identifiant codigo codigos identificador"""
)
FIGURE_WORDS = _set(
    """value values figure figures series observations indicator indicators statistics rate rates
    growth countries regions areas trend trends numbers valeurs chiffres taux valores cifras tasa"""
)
PUFFERY = _set(
    """committed commitment mission mandate vision strives dedicated excellence highest-quality
    high-quality world-class of-the-art cutting-edge powerful seamless seamlessly innovative
    stakeholders citizens rights-reserved proud leading best-in-class robust versatile transparency
    engage engagement citoyens mandat puissant compromiso comprometida ciudadanos mision mandato"""
)
EMPTY_WORDS = """tool useful use used very helpful great good thing stuff data information info
    result return user need needed want can will help do does work provide give get allow let
    various many some different general purpose relevant appropriate necessary important really
    function feature request perform operation action task way easy easily quickly simple should
    whenever anything everything something call called response output input value required any
    outil utile donnees informations resultat utilisateur permet choses diverses besoin tres
    herramienta util datos informacion resultado usuario permite cosas varias necesario muy"""
