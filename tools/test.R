# Builds this checkout into a scratch library and tests it, after installing any dependencies that
# are missing or too old. Tests that need another suggested package skip without it.
#
#   Rscript tools/test.R            every test
#   Rscript tools/test.R formula    the files whose names match a regular expression
#
# PRISMPCA_TEST_DATA      a folder of public data sets; without it the tests on them skip
# PRISMPCA_TEST_REQUIRED  a regular expression: in the files whose names match, a skip is a failure
# PRISMPCA_TEST_LARGE     "true" adds a test on more than 2^31 cells, which needs 10 GB of memory

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
# Rscript writes the spaces in a path as "~+~".
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "common.R"))

install_dependencies(c(required_packages(root), dependencies(root, "Suggests")["testthat"]))
scratch <- tempfile("library")
dir.create(scratch)
.libPaths(c(scratch, .libPaths()))
install_checkout(root, scratch, "--no-docs")

# The tests run in their own folder, where a relative path would mean something else.
data <- Sys.getenv("PRISMPCA_TEST_DATA")
if (nzchar(data)) Sys.setenv(PRISMPCA_TEST_DATA = normalizePath(data, mustWork = TRUE))
Sys.setenv(NOT_CRAN = "true")

# testthat's results leave out a skip that is outside any test, so skips are noted as they happen.
skips <- R6::R6Class(inherit = testthat::Reporter, public = list(
  current = NULL, files = character(),
  start_file = function(filename) self$current <- sub("^test-(.*)[.]R$", "\\1", filename),
  add_result = function(context, test, result) {
    if (inherits(result, "expectation_skip")) self$files <- c(self$files, self$current)
  }
))$new()
filter <- commandArgs(trailingOnly = TRUE)
results <- testthat::test_dir(
  file.path(root, "tests", "testthat"),
  filter = if (length(filter) > 0L) paste(filter, collapse = "|"), perl = TRUE,
  reporter = testthat::MultiReporter$new(list(testthat::CheckReporter$new(), skips)),
  package = "prismpca", load_package = "installed", stop_on_failure = FALSE
)

# A warning that no test expected is a failure too.
had <- function(outcomes) {
  vapply(results, function(test) {
    any(vapply(test$results, inherits, NA, paste0("expectation_", outcomes)))
  }, NA)
}
required <- Sys.getenv("PRISMPCA_TEST_REQUIRED")
forbidden <- nzchar(required) & grepl(required, skips$files, perl = TRUE)
if (any(forbidden)) {
  cat("These files must not skip: ", toString(unique(skips$files[forbidden])), "\n", sep = "")
}
passed <- sum(!had(c("failure", "error", "warning", "skip")))
failed <- sum(had(c("failure", "error", "warning")), forbidden)
cat(sprintf("%d passed, %d failed, %d skipped\n", passed, failed, sum(!forbidden)))
quit(status = as.integer(failed > 0L || passed == 0L))
