# Runs some of the tests on the installed package. Its arguments are regular expressions: the files
# to leave out, and the titles to keep.

patterns <- commandArgs(trailingOnly = TRUE)
tests <- new.env(parent = asNamespace("prismpca"))
tests$test_that <- function(desc, code) {
  if (!grepl(patterns[[2L]], desc)) return(invisible())
  eval(substitute(testthat::test_that(desc, code)), parent.frame())
}
options(prismpca.threads = 2L)
results <- testthat::test_dir(
  "tests/testthat", filter = patterns[[1L]], invert = TRUE, env = tests, reporter = "check",
  package = "prismpca", load_package = "installed"
)
stopifnot(sum(as.data.frame(results)$passed) > 0L)
