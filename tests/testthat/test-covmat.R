test_that("a covariance matrix gives the components of its data", {
  for (scale in list(FALSE, TRUE, 4:1)) {
    fit <- pca(covmat = cov(USArrests), scale. = scale)
    fields <- c("sdev", "rotation", "scale", "total_variance")
    expect_close(fit[fields], pca(USArrests, scale. = scale)[fields])
    expect_null(fit$x)
  }
})

test_that("a list gives princomp's result and its number of observations", {
  fit <- pca(covmat = Harman74.cor, k = 4L)
  expected <- princomp(covmat = Harman74.cor)
  expect_close(fit$sdev, unname(expected$sdev))
  expect_close(unname(abs(fit$rotation)), unname(abs(expected$loadings[, 1:4])))
  expect_equal(fit$n, 145)
})

test_that("variance and tol choose among the components of a covariance matrix", {
  covmat <- diag(c(1, 16, 4, 9))
  expect_identical(ncol(pca(covmat = covmat, variance = 0.8)$rotation), 2L)
  expect_identical(ncol(pca(covmat = covmat, tol = 0.3)$rotation), 3L)
})

test_that("singular and extreme covariance matrices are decomposed", {
  x <- measurements(6L, 30L)
  for (unit in c(1, 1e300, 1e-300)) {
    fit <- pca(covmat = cov(x) * unit)
    expect_close(fit$sdev^2 / unit, c(pca(x)$sdev^2, double(24L)))
  }
  expect_identical(pca(covmat = matrix(0, 2L, 2L))$sdev, c(0, 0))
  expect_identical(pca(covmat = matrix(4L))$sdev, 2)
})

test_that("predict() needs the means, from the list or from center", {
  scores <- pca(USArrests, scale. = TRUE)$x
  expect_close(predict(pca(covmat = cov.wt(USArrests), scale. = TRUE), USArrests), scores)
  fit <- pca(covmat = cov(USArrests), center = colMeans(USArrests), scale. = TRUE)
  expect_close(predict(fit, USArrests), scores)
  expect_refusal(predict(fit), "fit", "`covmat`")
  expect_refusal(predict(pca(covmat = cov(USArrests)), USArrests), "fit", "means are unknown")
})

test_that("constant variables of a covariance matrix are refused or dropped", {
  covmat <- cov(cbind(USArrests, year = 1973))
  expect_refusal(pca(covmat = covmat, scale. = TRUE), "constant", "`year`")
  expect_close(pca(covmat = covmat, scale. = TRUE, constant = "drop")$rotation,
               pca(USArrests, scale. = TRUE)$rotation)
})

test_that("what is not a covariance matrix is refused, with the reason", {
  square <- function(...) matrix(c(...), 2L)
  expect_refusal(pca(covmat = USArrests), "covmat", "square", "50 x 4")
  expect_refusal(pca(covmat = square(1, 0.5, 0.2, 1)), "covmat", "not symmetric", "row 2, column 1")
  expect_refusal(pca(covmat = square(1, 2, 2, 1)), "covmat", "negative eigenvalue -1")
  expect_refusal(pca(covmat = square(1, 0, 0, -1)), "covmat", "negative variance", "row 2")
  expect_refusal(pca(covmat = square(1, NA, NA, 1)), "covmat", "missing")
  expect_refusal(pca(covmat = list(center = 1)), "covmat", "`cov`")
})

test_that("arguments that need data are refused with covmat", {
  expect_refusal(pca(USArrests, covmat = diag(4L)), "argument", "`x`", "`covmat`")
  expect_refusal(pca(covmat = diag(2L), weights = 1:2), "argument", "`weights`")
  expect_refusal(pca(covmat = diag(2L), denominator = "n"), "argument", "`denominator`")
})
