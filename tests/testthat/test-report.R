#' A report's HTML, as one line
#' @param ... Arguments of `pca_report()`.
report_html <- function(...) {
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available(), "pandoc is not installed")
  file <- withr::local_tempfile(fileext = ".html")
  lines <- readLines(pca_report(..., file = file), encoding = "UTF-8")
  gsub("\\s+", " ", paste(lines, collapse = " "))
}

test_that("knitr prints a summary as a table with true shares", {
  skip_if_not_installed("knitr")
  fit <- pca(mtcars, 2L, scale. = TRUE)
  text <- knitr::knit(text = c("```{r, echo = FALSE}", "summary(fit)", "```"), quiet = TRUE)
  expect_match(gsub(" ", "", text), "|PC2|1.628|24.1%|84.2%|", fixed = TRUE)
  expect_match(knitr::knit_print(summary(pca(noise(40L, 30L)))), "first 20 of 30 components")
})

test_that("the report analyses an untidy table, and its names stay text", {
  data <- stats::setNames(iris, c(hostile_names, "<script>alert(1)</script>"))
  data[c("same", "empty")] <- list(1, NA)
  data[3L, 1L] <- NA
  rownames(data) <- paste0("<i>", 1:150)
  html <- report_html(data)
  share <- sum(eigen(cor(iris[-3L, 1:4]))$values[1:2]) / 4
  pieces <- c(
    "149 rows", sprintf("%.1f%%", 100 * share), "constant: same", "not numeric: empty",
    "missing values: &lt;i&gt;3", ">{a} &lt;b&gt;&amp;amp;</td>",
    paste0(">", hostile_names[-1L], "</td>"), "&lt;script&gt;alert(1)"
  )
  for (piece in pieces) expect_true(grepl(piece, html, fixed = TRUE), info = piece)
  expect_false(grepl("<script>alert|<i>[0-9]", html))
  expect_length(gregexpr("<img [^>]*src=\"data:image", html)[[1L]], 5L)
})

test_that("the report copes with four rows of one variable", {
  html <- report_html(food_ratings[1L], scale. = FALSE)
  expect_true(grepl("left in its units", html, fixed = TRUE))
})

test_that("the template is found by name", {
  skip_if_not_installed("rmarkdown")
  file <- withr::local_tempfile(fileext = ".Rmd")
  rmarkdown::draft(file, "pca-report", "prismpca", edit = FALSE)
  expect_named(knitr::knit_params(readLines(file)), c("data", "colour", "scale", "variance"))
})

test_that("a report refuses what it can't analyse or write", {
  expect_refusal(pca_report(1:3, "a.html"), "argument", "`data`")
  expect_refusal(pca_report(iris, file.path(tempfile(), "a.html")), "argument", "`file`")
  expect_refusal(pca_report(iris, "a.html", colour = "Genus"), "argument", "`colour`")
  expect_refusal(pca_report(iris, "a.html", variance = 80), "argument", "`variance`")
  expect_refusal(suppressMessages(report_html(iris[5L])), "type", "no numeric columns")
})
