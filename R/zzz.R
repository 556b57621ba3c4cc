# NAMESPACE registers methods for suggested packages when they load, but fails where a package
# lacks the generic, as older versions of factoextra do.
.onLoad <- function(libname, pkgname) {
  setHook(packageEvent("factoextra", "onLoad"), register_factoextra)
  if (isNamespaceLoaded("factoextra")) register_factoextra()
}
