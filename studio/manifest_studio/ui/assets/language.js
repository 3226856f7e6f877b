// Tells the browser which language the page is in. See frame/language.py.
let remembered = null;

export function showLanguage(tag, choiceAddress) {
  document.documentElement.lang = tag;
  if (!choiceAddress || choiceAddress === remembered) return;
  remembered = choiceAddress;
  // The reply sets a cookie. If it does not come, the next drawing asks again.
  fetch(choiceAddress, { redirect: "manual", keepalive: true }).catch(() => (remembered = null));
}
