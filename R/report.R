#' Report an analysis as HTML
#'
#' `pca_report()` turns a data frame into one self-contained page: what was analysed and what was
#' left out, the variance explained, the scores, the variables behind each component, and unusual
#' rows. It uses the numeric and logical columns that vary, and the rows that are complete in them.
#' It needs rmarkdown and pandoc.
#'
#' To edit the analysis, start from its template with
#' `rmarkdown::draft("analysis.Rmd", "pca-report", "prismpca")`, or in RStudio under New File,
#' R Markdown, From Template. In any knitr document, `summary(fit)` prints as a table.
#'
#' @param data A data frame or matrix.
#' @param file String: the HTML file to write, or overwrite.
#' @param colour String: the column that colours the scores, which is then not analysed. By default,
#'   the first factor or text column with 2 to 8 values.
#' @param scale. `TRUE` or `FALSE`: give every variable the same variance?
#' @param variance Number between 0 and 1: describe the fewest components, up to 10, that
#'   explain this share.
#' @return The path of the file, invisibly.
#' @examplesIf requireNamespace("rmarkdown", quietly = TRUE) && rmarkdown::pandoc_available()
#' \donttest{
#' pca_report(iris, tempfile(fileext = ".html"))
#' }
#' @export
pca_report <- function(data, file, colour = NULL, scale. = TRUE, variance = 0.8) {
  data <- as_frame(data)
  if (missing(file)) file <- NULL
  if (!rlang::is_string(file) || dir.exists(file) || !dir.exists(dirname(file))) {
    abort_argument("file", "the path of a file in a folder that exists", file)
  }
  if (!is.null(colour)) data_column(data, colour, "colour")
  check_flag(scale., "scale.")
  check_level(variance, "variance")
  rlang::check_installed("rmarkdown", "to write a report.")

  # The library may be read-only, and rendering writes beside its input.
  folder <- tempfile("report")
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  template <- "rmarkdown/templates/pca-report/skeleton/skeleton.Rmd"
  file.copy(system.file(template, package = "prismpca"), folder)
  page <- rmarkdown::render(
    file.path(folder, basename(template)), quiet = TRUE, envir = new.env(parent = globalenv()),
    params = list(data = data, colour = colour, scale = scale., variance = variance)
  )
  if (!file.copy(page, file, overwrite = TRUE)) {
    abort_argument("file", "a file that can be written", file)
  }
  invisible(normalizePath(file))
}
