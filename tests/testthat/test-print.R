expect_prints <- function(fit, ...) {
  for (piece in c(...)) expect_match(printed(fit), piece, fixed = TRUE)
}

test_that("print() shows the shape, the variance explained and the loadings", {
  fit <- pca(USArrests, 2L, scale. = TRUE)
  expect_prints(
    fit, "50 observations of 4 variables (centred, scaled)", "2 components, with 86.8%",
    "Standard deviation 1.57 0.995", "Share of variance 62.0% 24.7%", "Murder 0.536 -0.418"
  )
  expect_output(expect_identical(expect_invisible(print(fit)), fit))
  expect_match(printed(fit, digits = 5L), "1.5749", fixed = TRUE)
})

test_that("print() says what was done to the data", {
  expect_prints(pca(USArrests, center = FALSE), "not centred, not scaled")
  expect_prints(pca(USArrests, weights = 1:50, denominator = "n"), "weighted", "denominator n")
  expect_prints(pca(~., airquality, na.action = na.omit), "111 observations", "Dropped 42 rows")
  expect_prints(pca(cbind(USArrests, year = 1), scale. = TRUE, constant = "drop"),
                "1 constant variable: `year`")
  expect_prints(pca(covmat = cov(USArrests)), "covariance matrix of 4 variables")
  expect_prints(pca(matrix(1, 3L, 2L)), "no variance")
})

test_that("print() is short whatever the size, and shows the largest loadings", {
  x <- measurements(60L, 3000L)
  x[, 1234L] <- 1e3 * x[, 1234L]
  colnames(x)[[1234L]] <- strrep("long", 50L)
  lines <- capture.output(print(pca(x)))
  expect_lte(length(lines), 24L)
  expect_lte(max(nchar(lines)), 80L)
  expect_match(lines, "^longlong", all = FALSE)
})

test_that("print() names tied components, and only those", {
  x <- with_spectrum(30L, 6L, c(5, 3, 3, 2, 1, 0.5))
  expect_prints(pca(x), "not unique: PC2 and PC3.")
  expect_prints(pca(x, 2L), "PC2 and PC3 (PC3 is not kept)")
  expect_prints(pca(with_spectrum(30L, 6L, 3:1)), "zero variance, so not unique: PC4 to PC6")
  expect_false(grepl("Tied", printed(pca(x, 1L))))
  expect_false(grepl("Tied", printed(pca(USArrests))))
})

test_that("a share short of the whole is never printed as 100%", {
  expect_prints(pca(with_spectrum(9L, 2L, c(1, 1e-3)), 1L), ">99.9%")
})

test_that("the null components of a singular covariance matrix are tied, as those of data are", {
  x <- with_spectrum(40L, 12L, c(3, 2, 1))
  for (fit in list(pca(x), pca(covmat = cov(x)))) {
    expect_match(printed(fit), "Tied at zero variance, so not unique: PC4 to PC12.", fixed = TRUE)
  }
})
