# Runs a share of some tests on the installed package, so that several processes can divide them.
#
#   Rscript .ci/some-tests.R LEFT_OUT TITLES SHARE SHARES
#
# LEFT_OUT and TITLES are Perl's regular expressions, for files to leave out and for titles to keep.

arguments <- as.list(commandArgs(trailingOnly = TRUE))
names(arguments) <- c("left_out", "titles", "share", "shares")
chosen <- 0L

tests <- new.env(parent = asNamespace("prismpca"))
tests$test_that <- function(desc, code) {
  if (!grepl(arguments$titles, desc, perl = TRUE)) return(invisible())
  chosen <<- chosen + 1L
  if (chosen %% as.integer(arguments$shares) + 1L != arguments$share) return(invisible())
  eval(substitute(testthat::test_that(desc, code)), parent.frame())
}

Sys.setenv(NOT_CRAN = "true")
options(prismpca.threads = 2L)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat", filter = arguments$left_out, invert = TRUE, perl = TRUE, env = tests,
  reporter = "check", package = "prismpca", load_package = "installed"
))
stopifnot(sum(results$passed) > 0L)
slowest <- head(results[order(-results$user), ], 8L)
writeLines(c(sprintf("%d tests; the slowest:", nrow(results)),
             sprintf("%5.0f s  %s", slowest$user, slowest$test)))
