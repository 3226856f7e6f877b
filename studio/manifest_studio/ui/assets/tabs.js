// In each redraw Streamlit disables a tab until its part has arrived. A click in that time is kept.
let wanted = null;

export function keepTabClicks() {
  document.addEventListener("click", ({ target, isTrusted }) => {
    if (!isTrusted) return;
    wanted = target.closest(".stTabs [role=tab][aria-selected=false]");
    if (wanted) openOnceEnabled(wanted);
  }, true);
}

function openOnceEnabled(tab) {
  if (tab !== wanted || !tab.isConnected) return;
  if (tab.ariaDisabled === "true") requestAnimationFrame(() => openOnceEnabled(tab));
  else tab.click();
}
