# Puts viewer.js into PAGE, and writes the bytes of that as page.inc.
file(READ ${PAGE} page)
file(READ viewer.js script)
string(REPLACE "<!--script-->" "<script>${script}</script>" page "${page}")
file(WRITE page.html "${page}")
file(READ page.html bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE page.inc "${bytes}\n")
