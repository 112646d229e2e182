// A menu keeps the focus after a choice, and would take the next label's key as typing.
if (!window.judgecheckReleasesFocus) {
  window.judgecheckReleasesFocus = true;
  const release = () => setTimeout(() => {
    const menu = document.activeElement;
    const closed = menu?.getAttribute("role") === "combobox" && menu.getAttribute("aria-expanded") !== "true";
    if (closed && document.querySelector(".st-key-label-keys")) menu.blur();
  }, 60);
  document.addEventListener("pointerup", release, true);
  document.addEventListener("keyup", (event) => ["Enter", "Escape"].includes(event.key) && release(), true);
  release();
}
