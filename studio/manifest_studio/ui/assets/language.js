// Writes the scripts' texts in the reader's language. See script_texts.py and frame/language.py.
let language = { tag: null, texts: {} };
let remembered = null;

export function useLanguage(newLanguage) {
  language = newLanguage;
  document.documentElement.lang = language.tag;
}

/** Returns the text with this id. A text that has plural forms needs a `count`. */
export function text(id, parameters = {}) {
  const forms = language.texts[id];
  if (typeof forms === "string") return fill(forms, parameters);
  return fill(forms[new Intl.PluralRules(language.tag).select(parameters.count)] ?? forms.other, parameters);
}

/** Fills in a template as Python does. The only format is the comma, which groups a number's digits. */
export function fill(template, parameters) {
  return template.replace(/\{\{|\}\}|\{(\w+)(:,)?\}/g, (brace, name, isGrouped) => {
    if (!name) return brace[0];
    return isGrouped ? parameters[name].toLocaleString(language.tag) : parameters[name];
  });
}

/** Fetches the address whose reply keeps the person's choice in a cookie. */
export function rememberChoice(address) {
  if (!address || address === remembered) return;
  remembered = address;
  // If no reply comes, the next drawing asks again.
  fetch(address, { redirect: "manual", keepalive: true }).catch(() => (remembered = null));
}
