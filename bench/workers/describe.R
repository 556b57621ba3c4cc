# Prints one line of versions. Arguments: a library, then packages.

args <- commandArgs(trailingOnly = TRUE)
.libPaths(c(args[1], .libPaths()))
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "..", "R", "kernel.R"))

describe <- function(package) {
  tryCatch(
    paste0(
      package, " ", packageVersion(package, args[1]),
      if (package == "prismpca") sprintf(" (%s)", prismpca::instruction_set())
    ),
    error = function(e) paste(package, "unavailable")
  )
}
blas <- paste("BLAS", sub(".*/([^/]+/[^/]+)$", "\\1", extSoftVersion()[["BLAS"]]))
writeLines(toString(c(vapply(args[-1], describe, ""), paste("R", getRversion()), blas)))
