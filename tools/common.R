# What install.R and test.R share. It runs before any dependency is there, so it uses base R alone.

#' The packages that DESCRIPTION names
#' @param root String: the checkout.
#' @param fields Character vector: fields such as `"Imports"`.
#' @param except Character vector: packages to leave out.
#' @return Character vector of the least versions, named by package.
dependencies <- function(root, fields, except = character()) {
  text <- read.dcf(file.path(root, "DESCRIPTION"), fields)
  entries <- trimws(unlist(strsplit(text[!is.na(text)], ",", fixed = TRUE)))
  entries <- entries[nzchar(entries)]
  bounded <- grepl(">=", entries, fixed = TRUE)
  least <- ifelse(bounded, sub(".*>=\\s*([0-9.-]+).*", "\\1", entries), "0.0")
  names(least) <- sub("[[:space:](].*", "", entries)
  least[!names(least) %in% c("R", except)]
}

#' The packages needed to build and load this one
#' @inheritParams dependencies
required_packages <- function(root) dependencies(root, c("Depends", "Imports", "LinkingTo"))

#' The names of the packages that are missing or too old
#' @param least Character vector from `dependencies()`.
unmet <- function(least) {
  met <- function(name, version) {
    nzchar(system.file(package = name)) && utils::packageVersion(name) >= version
  }
  unique(names(least)[!as.logical(Map(met, names(least), least))])
}

#' A library that can be written to and that later R sessions search: the user's own if need be
writable_library <- function() {
  first <- .libPaths()[[1L]]
  if (file.access(first, 2L) == 0L) return(first)
  personal <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][1L])
  dir.create(personal, showWarnings = FALSE, recursive = TRUE)
  if (file.access(personal, 2L) != 0L) {
    stop("No R library is writable. Set R_LIBS_USER to a folder that is.", call. = FALSE)
  }
  .libPaths(c(personal, .libPaths()))
  personal
}

#' The configured repositories, with the first of R's own list of mirrors if none is chosen
repositories <- function() {
  chosen <- getOption("repos")
  if (length(chosen) == 0L) chosen <- c(CRAN = "@CRAN@")
  chosen[chosen == "@CRAN@"] <- utils::getCRANmirrors(local.only = TRUE)$URL[[1L]]
  chosen
}

#' Have make use several cores, unless the user has said how many
use_parallel_make <- function() {
  # Each compiler that reads Eigen takes up to 1 GB.
  jobs <- min(max(parallel::detectCores(), 1L, na.rm = TRUE), 4L)
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = paste0("-j", jobs))
}

#' Install the packages that are missing or too old
#' @inheritParams unmet
install_dependencies <- function(least) {
  wanted <- unmet(least)
  if (length(wanted) == 0L) return(invisible())
  message("Installing ", toString(wanted))
  use_parallel_make()
  utils::install.packages(wanted, writable_library(), repositories(), Ncpus = 2L)
  failed <- unmet(least)
  if (length(failed) > 0L) stop("Could not install ", toString(failed), ".", call. = FALSE)
}

#' Where compiled objects are kept between runs
#'
#' Objects depend on the R and the headers that they were built with, so each set has a folder.
#' @inheritParams dependencies
build_folder <- function(root) {
  headers <- lapply(names(dependencies(root, "LinkingTo")), utils::packageVersion)
  key <- c(R.version$platform, format(getRversion()), vapply(headers, format, ""))
  tools <- file.path(root, "tools")
  parent <- if (file.access(tools, 2L) == 0L) file.path(tools, ".build") else tempdir()
  file.path(parent, paste(key, collapse = "_"), "prismpca")
}

#' Bring the build folder up to date, touching only what changed so that make can skip the rest
#' @inheritParams dependencies
#' @return String: the folder.
stage_sources <- function(root) {
  sources <- function(folder) {
    parts <- "^(DESCRIPTION|NAMESPACE|LICENSE|NEWS[.]md|(R|src|man|data|inst)/.*)$"
    files <- grep(parts, list.files(folder, recursive = TRUE), value = TRUE)
    grep("[.](o|so|dll)$", files, value = TRUE, invert = TRUE)
  }
  stage <- build_folder(root)
  files <- sources(root)
  unlink(file.path(stage, setdiff(sources(stage), files)))
  same <- tools::md5sum(file.path(root, files)) == tools::md5sum(file.path(stage, files))
  changed <- files[!same %in% TRUE]
  if ("src/Makevars" %in% changed) {
    unlink(list.files(stage, "[.]o$", full.names = TRUE, recursive = TRUE))
  }
  for (file in changed) {
    target <- file.path(stage, file)
    dir.create(dirname(target), showWarnings = FALSE, recursive = TRUE)
    stopifnot(file.copy(file.path(root, file), target, overwrite = TRUE, copy.mode = FALSE))
  }
  stage
}

#' Build the checkout and install it
#' @inheritParams dependencies
#' @param library String: where to.
#' @param options Character vector: options of `R CMD INSTALL`.
install_checkout <- function(root, library, options = character()) {
  force(library)
  use_parallel_make()
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  arguments <- c("CMD", "INSTALL", options, "-l", shQuote(library), shQuote(stage_sources(root)))
  if (system2(file.path(R.home("bin"), "R"), arguments) != 0L) {
    stop("Could not build prismpca; the cause is above.", call. = FALSE)
  }
}
