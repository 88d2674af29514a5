// Vega's modules register themselves through AMD's define(). Each is preceded by its name in define.next.
const modules = {};
function define(needs, factory) {
  const exports = (modules[define.next] = {});
  const fileOf = (name) => (name === "vega-selections" ? "vega-selection" : name);
  factory(...needs.map((name) => (name === "exports" ? exports : modules[fileOf(name)])));
}
define.amd = true;
