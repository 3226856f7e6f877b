"""Which resource tells the model how to use the tools."""

import re

from manifest_server.manifest.language import READABLE, language_of
from manifest_server.manifest.model import Manifest, Resource
from manifest_server.words import fold

_NAMED_AS_GUIDANCE = r"guid|guia|instruc|system.?prompt|usage|how.?to|mode.?d.?emploi|consigne"
_OF_USE = r"\b(us(e|ing|age)|guid|instruc|call|utilis|utiliz|emploi|usar|uso|guia|appel|llam)"
_OF_TOOLS = r"\b(tools?|outils?|herramientas?|ferramentas?)\b"
_OF_THE_WORK = (
    r"\b(search|cit[ea]|call|answer|series?|metadat|source|figures?|cod(e|igo)s?|data|"
    r"cherch|recherch|busc|fuente|donnees|datos|assistant|model)"
)


def guidance_of(manifest: Manifest) -> Resource | None:
    names = {tool.name for tool in manifest.tools if tool.name}
    return next((one for one in manifest.resources if _is_guidance(one, names)), None)


def _is_guidance(resource: Resource, tool_names: set[str]) -> bool:
    written = f"{resource.description} {resource.text('text')}"
    text = fold(written)
    tools_named = len(tool_names.intersection(re.findall(r"[\w-]+", written)))
    if not resource.uri or not text.strip():
        return False
    if re.search(_NAMED_AS_GUIDANCE, fold(f"{resource.uri} {resource.name}")):
        on_topic = tools_named or re.search(f"{_OF_TOOLS}|{_OF_THE_WORK}", text)
        return bool(on_topic) or language_of(written) not in READABLE
    return bool(re.search(_OF_USE, text) and (re.search(_OF_TOOLS, text) or tools_named > 1))
