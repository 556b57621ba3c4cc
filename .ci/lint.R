# Lints some files with the settings in .lintr, and fails if there is any finding.
#
#   Rscript .ci/lint.R FILE...

options(lintr.linter_file = normalizePath(".lintr"))
suppressPackageStartupMessages(library(testthat))

# Files outside the package use functions from the files beside them, which lintr can't see.
declare_neighbours <- function(file) {
  top <- sub("/.*", "", file)
  if (top == "R") return(invisible())
  for (neighbour in list.files(top, "[.]R$", full.names = TRUE, recursive = TRUE)) {
    for (code in as.list(parse(neighbour))) {
      if (is.call(code) && identical(code[[1L]], quote(`<-`)) && is.name(code[[2L]])) {
        assign(as.character(code[[2L]]), function(...) NULL, as.environment("neighbours"))
      }
    }
  }
}

lint_file <- function(file) {
  attach(NULL, name = "neighbours")
  on.exit(detach("neighbours"))
  declare_neighbours(file)
  vapply(lintr::lint(file), function(lint) {
    sprintf("%s:%d:%d: [%s] %s", file, lint$line_number, lint$column_number, lint$linter,
            lint$message)
  }, "")
}

# R would silently keep the last of two definitions.
repeated_names <- function() {
  code <- unlist(lapply(list.files("R", "[.]R$", full.names = TRUE), function(f) as.list(parse(f))))
  assigned <- Filter(function(call) is.call(call) && identical(call[[1L]], quote(`<-`)), code)
  names <- vapply(assigned, function(call) deparse1(call[[2L]]), "")
  sprintf("R/: `%s` is defined twice", unique(names[duplicated(names)]))
}

jobs <- as.integer(Sys.getenv("JOBS", parallel::detectCores()))
files <- setdiff(commandArgs(trailingOnly = TRUE), "R/RcppExports.R")
findings <- c(unlist(parallel::mclapply(files, lint_file, mc.cores = jobs)), repeated_names())
writeLines(as.character(findings))
quit(status = as.integer(length(findings) > 0L))
