# Writes OUTPUT, the source that defines assets.h. String literals cost the compiler next to nothing.
set(assets ${CMAKE_CURRENT_LIST_DIR}/assets)
file(READ ${assets}/page.css style)
file(READ ${assets}/vega-licence.txt licence)
file(READ ${assets}/modules.js script)
string(PREPEND script "/*\n${licence}*/\n")

# Debian ships Vega as separate modules. These are the ones that we use, each after those it needs.
foreach(module util time format loader canvas dataflow statistics scale scenegraph expression selection
               functions event-selector runtime transforms view-transforms encode parser view)
  file(READ ${VEGA_DIR}/vega-${module}.min.js code)
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" code "${code}")
  string(APPEND script "define.next = 'vega-${module}';\n${code}\n")
endforeach()

foreach(name figures draw)
  file(READ ${assets}/${name}.js code)
  string(APPEND script "${code}")
endforeach()

file(WRITE ${OUTPUT} "#include \"foucault/report/assets.h\"
const char* const foucault::report::page_style = R\"asset(${style})asset\";
const char* const foucault::report::page_script = R\"asset(${script})asset\";
")
