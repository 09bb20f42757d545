/** Fills the elements marked `data-map`. */
for (const element of document.querySelectorAll<HTMLElement>("[data-map]")) {
  void import("./map").then(({ createMap }) => createMap(element));
}
