test_that("sparse data gives the diagnostics and pictures of its dense copy", {
  skip_if_not_installed("Matrix")
  x <- pmax(measurements(30L, 9L), 0)
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  fit <- pca(sparse, 2L)
  expect_close(distances(fit, sparse), distances(pca(x, 2L), x), 1e-8)
  expect_close(residuals(fit, sparse), residuals(fit, x), 1e-9)
  pictures <- function(data) figure_of(fit, "images", show = "samples", newdata = data)
  expect_identical(pictures(sparse), pictures(x))
})

test_that("no diagnostic or plot makes the data dense", {
  skip_if_not_installed("Matrix")
  # Dense, this would take 3.2 GB.
  n <- 40000L
  x <- Matrix::sparseMatrix(seq_len(n), rep_len(1:10000, n), x = exp(2 * noise(n, 1L)[, 1L]))
  fit <- pca(x, 3L)
  used <- peak_memory(drawing({
    distances(fit, x)
    contributions(fit)
    as_factoextra(fit)
    for (type in c("scores", "loadings", "biplot", "distances")) plot(fit, type)
    plot(fit, "images", show = c("samples", "rebuild"), newdata = x)
    plot(fit, "images", show = "samples")
  }))
  expect_lt(used, 3e8)
})

test_that("with imputation, only wholly empty rows are left out", {
  x <- replace(measurements(30L, 9L), cbind(c(2L, rep(5L, 9L)), c(1L, 1:9)), NA)
  for (impute in c("mean", "lowrank")) {
    fit <- pca(x, 2L, impute = impute, na.action = na.omit)
    expect_close(distances(fit, x, na.action = na.omit)$t2, distances(fit)$t2, 1e-3)
    expect_close(residuals(fit, x, na.action = na.omit), x[-5L, ] - fitted(fit), 1e-3)
    expect_silent(drawing(plot(fit, "images", show = "rebuild", rows = 2L, newdata = x)))
  }
})
