# Writes the generated files afresh: the Rcpp exports, NAMESPACE and man/.
#
#   Rscript .ci/generate.R [FOLDER]

setwd(c(commandArgs(trailingOnly = TRUE), ".")[[1L]])

needed <- read.dcf("DESCRIPTION", "RoxygenNote")[[1L]]
if (packageVersion("roxygen2") != needed) {
  stop("The help is written with roxygen2 ", needed, ", not ", packageVersion("roxygen2"), ".")
}

# roxygen2's own loaders would compile the C++, which help does not need.
load_r_code <- function(path) {
  code <- new.env()
  code$.packageName <- "prismpca" # nolint: name_linter.
  for (file in Sys.glob(file.path(path, c("R", "data"), "*.R"))) sys.source(file, code)
  code
}

invisible(Rcpp::compileAttributes())
roxygen2::roxygenise(load_code = load_r_code)
